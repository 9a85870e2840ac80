<table id="oven">
  <row><entry>Soda bread</entry><entry>200 C</entry></row>
  <row><entry>Flatbread</entry><entry>250 C</entry></row>
</table>
