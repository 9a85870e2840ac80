<chapter id="soups">
  <title>Soups</title>
  <para>Roast the squash &amp; onions until the edges catch, then blend with hot stock.</para>
</chapter>
