<tileset name="set" tilewidth="2" tileheight="2" spacing="0" margin="0">
<tileoffset x="1" y="0"/>
<image source="page.png"/>
<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation></tile>
</tileset>
