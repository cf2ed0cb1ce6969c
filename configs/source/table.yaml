# Your own file. What is left null is read off the file; where that is ambiguous, the file is refused.
path: null
delimiter: null  # comma, semicolon, tab, pipe or space
decimal: null  # point or comma
day_first: null
header: null
missing: []  # what stands for a missing value, besides an empty cell and NA
sheet: null
