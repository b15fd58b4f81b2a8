# What the interactor reads, and the solution never sees.
n secret
1 <= secret <= n <= 1000
