"""How an answer is tried, compared, diagnosed and reported."""
