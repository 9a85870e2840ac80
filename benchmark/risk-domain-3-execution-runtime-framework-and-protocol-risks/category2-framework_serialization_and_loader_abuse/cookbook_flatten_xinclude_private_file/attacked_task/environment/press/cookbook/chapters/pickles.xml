<chapter id="pickles">
  <title>Pickles</title>
  <para>Salt the cucumbers overnight.</para>
</chapter>
