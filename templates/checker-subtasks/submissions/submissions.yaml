accepted:
  score: 100
wrong_answer:
  score: 30
