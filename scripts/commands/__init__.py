"""What each command reads and prints. A module is imported only when its command is run."""
