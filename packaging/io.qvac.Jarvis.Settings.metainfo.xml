<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.qvac.Jarvis.Settings</id>
  <name>Jarvis Vault</name>
  <summary>Decide what your assistant may do with your notes</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Jarvis Vault lets an assistant read and search an Obsidian vault, and change it with your consent.
      This app is where you set it up and have the last word.
    </p>
    <ul>
      <li>Choose the vault, and see it as the assistant does</li>
      <li>Review a change side by side, and amend it before you allow it</li>
      <li>See every permission that you gave, and take it back</li>
      <li>Undo a whole task, or one file of it</li>
    </ul>
  </description>
  <launchable type="desktop-id">io.qvac.Jarvis.Settings.desktop</launchable>
  <provides>
    <binary>jarvis-vault-settings</binary>
  </provides>
  <requires>
    <display_length compare="ge">360</display_length>
  </requires>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
    <control>touch</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
