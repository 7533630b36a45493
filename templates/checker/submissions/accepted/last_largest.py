input()
numbers = [int(word) for word in input().split()]
print(len(numbers) - numbers[::-1].index(max(numbers)))
