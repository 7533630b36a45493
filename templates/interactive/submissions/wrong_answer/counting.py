"""It runs out of guesses."""

for guess in range(1, 11):
    print(guess, flush=True)
    if input() != "higher":
        break
