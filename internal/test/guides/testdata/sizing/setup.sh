# The page sends its reader to the ladder's guide for year.csv, so the commands come from there.
sed -n '/^awk /,/> year.csv$/p' "$CHECKOUT/templates/guides/ladder.md.tmpl" | bash -e
