version: 1
spec: |
  N
  A[N]
  where 1 <= N <= 100;  1 <= A <= 10^9
subtasks:
  secret/1-small: A <= 1000
