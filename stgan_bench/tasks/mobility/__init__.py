"""Generation of a day's trips between the tiles of a city."""
