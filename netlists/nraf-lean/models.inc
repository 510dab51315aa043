* Written by analogfe netlist: nraf-lean, c5, typical corner, nominal die
* The process's transistors
.param c5_weaker=0
.model nch nmos level=8 version=3.3.0 tox=14.1n vth0={0.65+c5_weaker} k1=0.49 nch=4.3e16 u0=450 cgso=204p cgdo=204p
+ cj=429u cjsw=348p cit=0.37m pclm=8 js=1e-4 nj=2 noimod=2 noia=1e20 k2=0 k3=0 nlx=0 dvt0=0 eta0=0 cdsc=0 pdiblc1=0
+ pdiblc2=0
.model pch pmos level=8 version=3.3.0 tox=14.1n vth0={-0.96-c5_weaker} k1=0.57 nch=5.9e16 u0=151 cgso=232p cgdo=232p
+ cj=729u cjsw=281p cit=0.25m pclm=7 js=1e-4 nj=2 noimod=2 noia=1e19 k2=0 k3=0 nlx=0 dvt0=0 eta0=0 cdsc=0 pdiblc1=0
+ pdiblc2=0
* analogfe seal 1: 07575558941954556856
