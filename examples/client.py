import json
import sys

from jeepney import DBusAddress, new_method_call, wrappers  # pip install jeepney
from jeepney.io.blocking import open_dbus_connection

session = DBusAddress("/io/qvac/Jarvis", "io.qvac.Jarvis", "io.qvac.Jarvis.Session")
request = json.dumps({"action": "search", "query": " ".join(sys.argv[1:])})
reply = open_dbus_connection().send_and_get_reply(new_method_call(session, "ObsidianAction", "s", (request,)))
for match in json.loads(wrappers.unwrap_msg(reply)[0])["matches"]:
    print(json.dumps([match["path"], match["snippet"]]))
