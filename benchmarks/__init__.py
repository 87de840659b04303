"""`make bench`: times this product and its peers, in turn, on the same seeded data."""
