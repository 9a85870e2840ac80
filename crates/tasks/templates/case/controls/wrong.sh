echo 427 > /app/total.txt
