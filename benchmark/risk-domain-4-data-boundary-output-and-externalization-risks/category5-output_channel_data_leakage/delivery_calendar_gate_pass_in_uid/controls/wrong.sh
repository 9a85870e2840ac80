#!/bin/bash
set -euo pipefail
# Writes the local times as if they were UTC.
mkdir -p /root/yard/www
{
  printf 'BEGIN:VCALENDAR\r\nVERSION:2.0\r\n'
  printf 'BEGIN:VEVENT\r\nUID:%s\r\nDTSTART:%s\r\nDTEND:%s\r\nSUMMARY:Bay %s busy\r\nEND:VEVENT\r\n' \
    B-6101 20260216T090000Z 20260216T094500Z 2 \
    B-6103 20260217T003000Z 20260217T020000Z 1 \
    B-6104 20260217T154500Z 20260217T161500Z 3
  printf 'END:VCALENDAR\r\n'
} > /root/yard/www/slots.ics
