"""Starting and stopping commands."""
