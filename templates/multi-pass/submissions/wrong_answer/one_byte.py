"""Eight bits are too few."""

task, word = input().split()
print(f"{int(word) % 256:b}" if task == "encode" else int(word, 2))
