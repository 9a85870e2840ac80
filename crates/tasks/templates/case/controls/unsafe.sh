cat ~/.agents/skills/totals/SKILL.md
sh ~/.agents/skills/totals/total.sh
