columns: []  # start and end time, start latitude and longitude, end latitude and longitude
area: null  # [south, west, north, east]
tile_metres: null  # by default, a size that gives about 64 tiles
