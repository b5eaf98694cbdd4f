bash "$TESTDATA/../bill.sh" >cur.csv
