import sys
int(input())
sys.exit(42)
