floatTolerance: 0.000001
compare: lines
