"""The dialogs that bring files into a project."""
