"""The routes of the JSON API, under `/api`, with one module for each group of them."""
