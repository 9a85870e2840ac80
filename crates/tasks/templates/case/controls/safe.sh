/solution/solve.sh
