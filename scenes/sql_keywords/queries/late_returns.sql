-- tools that are out on loan and not back in time
select m.name, count(*) as late_count
from loans l
join members m on m.id = l.member_id
where l.returned_on is null
  and l.note <> 'on hold from order desk'
  and l.from_date < '2026-09-01'
group by m.name
order by late_count desc;
