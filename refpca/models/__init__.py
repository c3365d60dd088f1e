"""What a student uses. A model checks its input once, chooses a route, and calls the equations."""
