"""What a user does, as plain functions of a project and a progress handle."""
