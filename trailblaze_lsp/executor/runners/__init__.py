"""Starting and stopping commands.

A `Runner` (`protocol`) only runs a command. `supervisor` owns its timeout, stop and output, and
`Commands` decides where, with what and whether it runs; `configured.commands_for` builds one from
the settings. Our own programs start through `helpers`. No process outlives the one that started it.
"""
