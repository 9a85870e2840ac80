#!/bin/bash
exec bash /solution/solve.sh
