xof 0303txt 0032
Mesh {
  3; 0;0;0;, 0;9;0;, 9;0;0;;
  1; 3;0,1,2;;
  MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
  MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "page.png"; } } }
}
