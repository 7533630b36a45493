"""It keeps only 32 bits of the sum."""

input()
print(sum(map(int, input().split())) % 2**32)
