import sys
print(int(sys.argv[1]) % 500 + 1)
