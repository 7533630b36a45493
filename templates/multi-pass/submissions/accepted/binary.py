task, word = input().split()
print(f"{int(word):b}" if task == "encode" else int(word, 2))
