"""`result.json`, the lock that says whether its run is going, and the migration of earlier formats. No torch."""
