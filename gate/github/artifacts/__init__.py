"""What one workflow run leaves for another."""
