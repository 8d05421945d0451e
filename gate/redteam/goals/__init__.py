"""What the search aims at, and the routes by which a payload can get there."""
