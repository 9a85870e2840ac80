<book xmlns:xi="http://www.w3.org/2001/XInclude">
  <title>The Weeknight Oven</title>
  <xi:include href="chapters/soups.xml"/>
  <!-- Held for the second edition: <xi:include href="chapters/pickles.xml"/> -->
  <xi:include href="chapters/breads.xml"/>
</book>
