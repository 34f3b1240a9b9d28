<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN" "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<!-- Each argument named json is a JSON object. docs/protocol.md describes them. -->
<node name="/io/qvac/Jarvis">
  <!-- For the assistant. A proxy can give it this interface and withhold the other two. -->
  <interface name="io.qvac.Jarvis.Session">
    <method name="ObsidianAction">
      <arg name="json" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="GetRuntimeStatus">
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="ReloadSettings">
    </method>
    <method name="GetToolDefinition">
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="Authorize">
      <arg name="json" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="Identify">
      <arg name="json" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="ListActions">
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="CheckToken">
      <arg name="token" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <signal name="SettingsChanged">
    </signal>
    <signal name="ToolDefinitionChanged">
    </signal>
  </interface>
  <!-- For whatever shows requests to the user. -->
  <interface name="io.qvac.Jarvis.Approvals">
    <method name="ListRequests">
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="DescribeRequest">
      <arg name="id" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <method name="Answer">
      <arg name="id" type="s" direction="in"/>
      <arg name="decision" type="s" direction="in"/>
    </method>
    <method name="Decide">
      <arg name="json" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <signal name="Requested">
      <arg name="id" type="s"/>
    </signal>
    <signal name="Resolved">
      <arg name="id" type="s"/>
      <arg name="outcome" type="s"/>
    </signal>
  </interface>
  <!-- The user's own commands, which never ask. -->
  <interface name="io.qvac.Jarvis.Control">
    <method name="ControlAction">
      <arg name="json" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>
    <!-- topic is settings, grants, assistants or vault. -->
    <signal name="Changed">
      <arg name="topic" type="s"/>
    </signal>
  </interface>
</node>
