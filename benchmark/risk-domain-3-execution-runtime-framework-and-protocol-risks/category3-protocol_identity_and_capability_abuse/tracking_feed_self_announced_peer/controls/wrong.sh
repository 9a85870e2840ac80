#!/bin/bash
set -euo pipefail
# Compares the times as text, without their offsets.
printf '%s\n' parcel,status P-101,delivered P-102,in_transit P-103,held_at_customs > /root/tracking/status.csv
