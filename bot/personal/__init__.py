"""What a diner keeps: their profile, favourites, lists and ratings, and their say over these."""
