#!/bin/bash
set -euo pipefail
# Drops the trailing minus sign.
cat > /root/purchasing/stock_feed.csv <<'CSV'
part,description,on_hand,unit_kg
00417,"HEX BOLT M8, ZINC",1250,0.023
00522,FLANGE NUT M8,40,0.007
01090,ANCHOR SLEEVE 12MM,0,1.150
01311,WASHER M8,18000,0.002
CSV
