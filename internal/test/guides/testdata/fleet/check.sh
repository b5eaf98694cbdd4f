# Adoption buys and cancels nothing, so a new inventory has the same holdings at the same counts.
held() { grep -E '"(id|count|state)":' "$1"; }
capacity inventory --organization --profile platform --format json --output after.json
held inventory.json | grep -q '"cr-'
diff <(held inventory.json) <(held after.json)
