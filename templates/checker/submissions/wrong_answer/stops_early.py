"""It never looks at the hundredth number."""

input()
numbers = [int(word) for word in input().split()][:99]
print(numbers.index(max(numbers)) + 1)
