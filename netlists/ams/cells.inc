* Written by analogfe netlist: ams, c5, typical corner, nominal die
* Each stage's subcircuits: one channel, and what the channels share
.subckt channel_bands in1 out vdd vbias ref i_drive0=7.3379e-10 i_back0=2.35662e-09 i_forward0=2.35145e-09
+ c_store0=1.50427e-11 c_feed=4.95728e-12 i_drive1=5.21262e-10 i_back1=7.81063e-10 i_forward1=7.74753e-10
+ i_drive2=3.36394e-10 i_back2=1.04099e-09 i_forward2=1.05095e-09
Idrive0 vbias drive0 {i_drive0}
Mdrive0_diode drive0 drive0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_tail drive0_ota_common drive0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_plus drive0_ota_diode ref drive0_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive0_ota_minus band0 band0 drive0_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_load drive0_ota_diode drive0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive0_ota_copy band0 drive0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_under_plus drive0_ota_left drive0_ota_left drive0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_under_minus drive0_ota_right drive0_ota_right drive0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_bump_top vdd drive0_ota_left drive0_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mdrive0_ota_bump_bottom drive0_ota_bump drive0_ota_right drive0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Iback0 vbias back0 {i_back0}
Mback0_diode back0 back0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_tail back0_ota_common back0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_plus back0_ota_diode ref back0_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback0_ota_minus band0 low0 back0_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_load back0_ota_diode back0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback0_ota_copy band0 back0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_under_plus back0_ota_left back0_ota_left back0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback0_ota_under_minus back0_ota_right back0_ota_right back0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_bump_top vdd back0_ota_left back0_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mback0_ota_bump_bottom back0_ota_bump back0_ota_right back0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Iforward0 vbias forward0 {i_forward0}
Mforward0_diode forward0 forward0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward0_ota_tail forward0_ota_common forward0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward0_ota_plus forward0_ota_diode band0 forward0_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward0_ota_minus low0 ref forward0_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward0_ota_load forward0_ota_diode forward0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward0_ota_copy low0 forward0_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward0_ota_under_plus forward0_ota_left forward0_ota_left forward0_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward0_ota_under_minus forward0_ota_right forward0_ota_right forward0_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward0_ota_bump_top vdd forward0_ota_left forward0_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Mforward0_ota_bump_bottom forward0_ota_bump forward0_ota_right forward0_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Cstore0 band0 0 {c_store0}
Cintegral0 low0 0 2e-11
Cfeed in1 band0 {c_feed}
Idrive1 vbias drive1 {i_drive1}
Mdrive1_diode drive1 drive1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_tail drive1_ota_common drive1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_plus drive1_ota_diode band0 drive1_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive1_ota_minus band1 band1 drive1_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_load drive1_ota_diode drive1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive1_ota_copy band1 drive1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_under_plus drive1_ota_left drive1_ota_left drive1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_under_minus drive1_ota_right drive1_ota_right drive1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_bump_top vdd drive1_ota_left drive1_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mdrive1_ota_bump_bottom drive1_ota_bump drive1_ota_right drive1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Iback1 vbias back1 {i_back1}
Mback1_diode back1 back1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_tail back1_ota_common back1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_plus back1_ota_diode ref back1_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback1_ota_minus band1 low1 back1_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_load back1_ota_diode back1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback1_ota_copy band1 back1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_under_plus back1_ota_left back1_ota_left back1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback1_ota_under_minus back1_ota_right back1_ota_right back1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_bump_top vdd back1_ota_left back1_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mback1_ota_bump_bottom back1_ota_bump back1_ota_right back1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Iforward1 vbias forward1 {i_forward1}
Mforward1_diode forward1 forward1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward1_ota_tail forward1_ota_common forward1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward1_ota_plus forward1_ota_diode band1 forward1_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward1_ota_minus low1 ref forward1_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward1_ota_load forward1_ota_diode forward1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward1_ota_copy low1 forward1_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward1_ota_under_plus forward1_ota_left forward1_ota_left forward1_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward1_ota_under_minus forward1_ota_right forward1_ota_right forward1_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward1_ota_bump_top vdd forward1_ota_left forward1_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Mforward1_ota_bump_bottom forward1_ota_bump forward1_ota_right forward1_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Cstore1 band1 0 5e-12
Cintegral1 low1 0 5e-12
Idrive2 vbias drive2 {i_drive2}
Mdrive2_diode drive2 drive2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_tail drive2_ota_common drive2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_plus drive2_ota_diode ref drive2_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive2_ota_minus band2 band2 drive2_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_load drive2_ota_diode drive2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive2_ota_copy band2 drive2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_under_plus drive2_ota_left drive2_ota_left drive2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_under_minus drive2_ota_right drive2_ota_right drive2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_bump_top vdd drive2_ota_left drive2_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mdrive2_ota_bump_bottom drive2_ota_bump drive2_ota_right drive2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Iback2 vbias back2 {i_back2}
Mback2_diode back2 back2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_tail back2_ota_common back2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_plus back2_ota_diode band1 back2_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback2_ota_minus band2 out back2_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_load back2_ota_diode back2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback2_ota_copy band2 back2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_under_plus back2_ota_left back2_ota_left back2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback2_ota_under_minus back2_ota_right back2_ota_right back2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_bump_top vdd back2_ota_left back2_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05 m=2
Mback2_ota_bump_bottom back2_ota_bump back2_ota_right back2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Iforward2 vbias forward2 {i_forward2}
Mforward2_diode forward2 forward2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward2_ota_tail forward2_ota_common forward2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward2_ota_plus forward2_ota_diode band2 forward2_ota_left 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward2_ota_minus out ref forward2_ota_right 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward2_ota_load forward2_ota_diode forward2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward2_ota_copy out forward2_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward2_ota_under_plus forward2_ota_left forward2_ota_left forward2_ota_common 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward2_ota_under_minus forward2_ota_right forward2_ota_right forward2_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward2_ota_bump_top vdd forward2_ota_left forward2_ota_bump 0 nch w=1.2e-05 l=3e-06 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05 m=2
Mforward2_ota_bump_bottom forward2_ota_bump forward2_ota_right forward2_ota_common 0 nch w=1.2e-05 l=3e-06
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Cstore2 band2 0 5e-12
Cintegral2 out 0 5e-12
.nodeset v(drive0)=0.47 v(drive0_ota_common)=0.52 v(drive0_ota_diode)=1.73 v(drive0_ota_left)=1.02 v(band0)=1.63
+ v(drive0_ota_right)=1.02 v(drive0_ota_bump)=0.54 v(back0)=0.51 v(back0_ota_common)=0.46 v(back0_ota_diode)=1.68
+ v(back0_ota_left)=0.99 v(low0)=1.63 v(back0_ota_right)=0.99 v(back0_ota_bump)=0.48 v(forward0)=0.51
+ v(forward0_ota_common)=0.46 v(forward0_ota_diode)=1.68 v(forward0_ota_left)=0.99 v(forward0_ota_right)=0.99
+ v(forward0_ota_bump)=0.48 v(drive1)=0.45 v(drive1_ota_common)=0.54 v(drive1_ota_diode)=1.74
+ v(drive1_ota_left)=1.03 v(band1)=1.63 v(drive1_ota_right)=1.03 v(drive1_ota_bump)=0.56 v(back1)=0.47
+ v(back1_ota_common)=0.52 v(back1_ota_diode)=1.72 v(back1_ota_left)=1.02 v(low1)=1.63 v(back1_ota_right)=1.02
+ v(back1_ota_bump)=0.53 v(forward1)=0.47 v(forward1_ota_common)=0.52 v(forward1_ota_diode)=1.72
+ v(forward1_ota_left)=1.02 v(forward1_ota_right)=1.02 v(forward1_ota_bump)=0.54 v(drive2)=0.44
+ v(drive2_ota_common)=0.56 v(drive2_ota_diode)=1.75 v(drive2_ota_left)=1.04 v(band2)=1.63 v(drive2_ota_right)=1.04
+ v(drive2_ota_bump)=0.58 v(back2)=0.48 v(back2_ota_common)=0.50 v(back2_ota_diode)=1.71 v(back2_ota_left)=1.01
+ v(out)=1.63 v(back2_ota_right)=1.01 v(back2_ota_bump)=0.52 v(forward2)=0.48 v(forward2_ota_common)=0.50
+ v(forward2_ota_diode)=1.71 v(forward2_ota_left)=1.01 v(forward2_ota_right)=1.01 v(forward2_ota_bump)=0.52
.ends channel_bands

.subckt shared_transconductor gm vbias i_gm=3e-08
Igm vbias gm {i_gm}
Mgm_diode gm gm 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cgm_decoupling gm 0 1e-11
.nodeset v(gm)=0.62
.ends shared_transconductor

.subckt channel_transconductor in1 out gm vdd ref
Mgm_ota_tail gm_ota_common gm 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_plus gm_ota_diode in1 gm_ota_left 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mgm_ota_minus out ref gm_ota_right 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mgm_ota_load gm_ota_diode gm_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_copy out gm_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_under_plus gm_ota_left gm_ota_left gm_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mgm_ota_under_minus gm_ota_right gm_ota_right gm_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mgm_ota_bump_top vdd gm_ota_left gm_ota_bump 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Mgm_ota_bump_bottom gm_ota_bump gm_ota_right gm_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
.nodeset v(gm_ota_common)=0.32 v(gm_ota_diode)=1.57 v(gm_ota_left)=0.91 v(gm_ota_right)=0.91 v(gm_ota_bump)=0.34
.ends channel_transconductor

.subckt shared_rectifier gate_n gate_p bias vbias mid i_gate_n=1e-11 i_gate_p=1e-11 i_bias=8e-09
Igate_n vbias gate_n {i_gate_n}
Mgate_n_diode gate_n gate_n mid 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_n_decoupling gate_n 0 1e-11
Igate_p gate_p 0 {i_gate_p}
Mgate_p_diode gate_p gate_p mid vbias pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_p_decoupling gate_p 0 1e-11
Ibias vbias bias {i_bias}
Mbias_diode bias bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cbias_decoupling bias 0 1e-11
.nodeset v(gate_n)=2.04 v(gate_p)=0.52 v(bias)=0.56
.ends shared_rectifier

.subckt channel_rectifier in1 out gate_n gate_p bias vdd mid low cascode_p
Mdump dumped gate_n in1 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mpass passed gate_p in1 vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mdump_diode dumped dumped vdd vdd pch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mdiode passed passed low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msense_dumped hold dumped vdd vdd pch w=1.5e-06 l=4.8e-05 ad=2.25e-12 as=2.25e-12 pd=4.5e-06 ps=4.5e-06
Msense_passed hold passed low 0 nch w=1.5e-06 l=4.8e-05 ad=2.25e-12 as=2.25e-12 pd=4.5e-06 ps=4.5e-06
Cstore hold 0 2e-11
Mservo_tail servo_common bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mservo_plus servo_diode hold servo_common 0 nch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_minus in1 mid servo_common 0 nch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_load servo_diode servo_diode vdd vdd pch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_copy in1 servo_diode vdd vdd pch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mcopy turn passed low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mturn_diode turn turn vdd vdd pch w=1.2e-05 l=9e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Moutput output_inner turn vdd vdd pch w=1.2e-05 l=9e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Moutput_cascode out cascode_p output_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mcopy_dumped copy_dumped_inner dumped vdd vdd pch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mcopy_dumped_cascode out cascode_p copy_dumped_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06
+ ps=6e-06
.nodeset v(dumped)=1.87 v(in1)=1.44 v(passed)=0.73 v(hold)=1.44 v(servo_common)=0.67 v(servo_diode)=1.52
+ v(turn)=1.86 v(output_inner)=2.09 v(copy_dumped_inner)=2.09
.ends channel_rectifier

.subckt shared_envelope pull push vbias i_pull=5.23409e-10 i_push=5.16026e-10
Ipull vbias pull {i_pull}
Mpull_diode pull pull 0 0 nch w=4e-06 l=4.8e-05 ad=6e-12 as=6e-12 pd=7e-06 ps=7e-06
Cpull_decoupling pull 0 1e-11
Ipush push 0 {i_push}
Mpush_diode push push vbias vbias pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cpush_decoupling push 0 1e-11
.nodeset v(pull)=0.55 v(push)=1.67
.ends shared_envelope

.subckt channel_envelope in1 out push pull vdd low cascode_p
Mdiode in1 in1 low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mfollower0 vdd in1 hold0 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mshifter0 shifted0 shifted0 hold0 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msource0 shifted0 push vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink0 hold0 pull 0 0 nch w=4e-06 l=4.8e-05 ad=6e-12 as=6e-12 pd=7e-06 ps=7e-06 m=2
Cstore0 hold0 0 5e-12
Mfollower1 vdd shifted0 hold1 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mshifter1 shifted1 shifted1 hold1 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msource1 shifted1 push vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink1 hold1 pull 0 0 nch w=4e-06 l=4.8e-05 ad=6e-12 as=6e-12 pd=7e-06 ps=7e-06 m=2
Cstore1 hold1 0 5e-12
Mfollower2 vdd shifted1 hold2 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mshifter2 shifted2 shifted2 hold2 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msource2 shifted2 push vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink2 hold2 pull 0 0 nch w=4e-06 l=4.8e-05 ad=6e-12 as=6e-12 pd=7e-06 ps=7e-06 m=2
Cstore2 hold2 0 5e-12
Mcopy turn shifted2 low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mturn_diode turn turn vdd vdd pch w=9e-06 l=6e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Moutput output_inner turn vdd vdd pch w=9e-06 l=6e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Moutput_cascode out cascode_p output_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
.nodeset v(in1)=0.75 v(hold0)=0.26 v(shifted0)=0.75 v(hold1)=0.26 v(shifted1)=0.75 v(hold2)=0.26 v(shifted2)=0.75
+ v(turn)=1.83 v(output_inner)=2.11
.ends channel_envelope

.subckt shared_compression anchor smooth buffer vbias ref i_anchor=5e-12 i_smooth=3.85242e-10 i_buffer=5e-08
Ianchor anchor 0 {i_anchor}
Manchor_diode anchor anchor ref vbias pch w=6e-06 l=3e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Canchor_decoupling anchor 0 1e-11
Ismooth vbias smooth {i_smooth}
Msmooth_diode smooth smooth 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Csmooth_decoupling smooth 0 1e-11
Ibuffer vbias buffer {i_buffer}
Mbuffer_diode buffer buffer 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cbuffer_decoupling buffer 0 1e-11
.nodeset v(anchor)=0.78 v(smooth)=0.44 v(buffer)=0.64
.ends shared_compression

.subckt channel_compression in1 out anchor smooth buffer vdd
Mlog 0 anchor in1 vdd pch w=6e-06 l=3e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=4
Msmooth_ota_tail smooth_ota_common smooth 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msmooth_ota_plus smooth_ota_diode in1 smooth_ota_left 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Msmooth_ota_minus hold hold smooth_ota_right 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Msmooth_ota_load smooth_ota_diode smooth_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Msmooth_ota_copy hold smooth_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msmooth_ota_under_plus smooth_ota_left smooth_ota_left smooth_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Msmooth_ota_under_minus smooth_ota_right smooth_ota_right smooth_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Msmooth_ota_bump_top vdd smooth_ota_left smooth_ota_bump 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Msmooth_ota_bump_bottom smooth_ota_bump smooth_ota_right smooth_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Cstore hold 0 1e-11
Mbuffer_ota_tail buffer_ota_common buffer 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mbuffer_ota_plus buffer_ota_diode hold buffer_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mbuffer_ota_minus out out buffer_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mbuffer_ota_load buffer_ota_diode buffer_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mbuffer_ota_copy out buffer_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
.nodeset v(in1)=1.63 v(smooth_ota_common)=0.55 v(smooth_ota_diode)=1.75 v(smooth_ota_left)=1.04 v(hold)=1.63
+ v(smooth_ota_right)=1.04 v(smooth_ota_bump)=0.57 v(buffer_ota_common)=0.88 v(buffer_ota_diode)=1.53 v(out)=1.63
.ends channel_compression

.subckt channel_modulation in1 out vdd vbias ref i_drive0=7.35321e-11 i_back0=7.77539e-11 i_forward0=7.66275e-11
+ c_store0=3.60833e-13 c_feed=9.63917e-12 i_drive1=2.35481e-09 i_back1=2.36279e-09 i_forward1=7.80778e-11
+ i_drive2=2.25148e-09 i_back2=2.38219e-09 i_forward2=2.39616e-09 i_bandpass=5e-09 i_lowpass=1e-11
Idrive0 vbias drive0 {i_drive0}
Mdrive0_diode drive0 drive0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_tail drive0_ota_common drive0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_plus drive0_ota_diode ref drive0_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mdrive0_ota_minus band0 band0 drive0_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive0_ota_load drive0_ota_diode drive0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive0_ota_copy band0 drive0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive0_ota_under_plus drive0_ota_left drive0_ota_left drive0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive0_ota_under_minus drive0_ota_right drive0_ota_right drive0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive0_ota_bump_top vdd drive0_ota_left drive0_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mdrive0_ota_bump_bottom drive0_ota_bump drive0_ota_right drive0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iback0 vbias back0 {i_back0}
Mback0_diode back0 back0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_tail back0_ota_common back0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_plus back0_ota_diode back0_in back0_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mback0_ota_minus band0 low0 back0_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback0_ota_load back0_ota_diode back0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback0_ota_copy band0 back0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_ota_under_plus back0_ota_left back0_ota_left back0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback0_ota_under_minus back0_ota_right back0_ota_right back0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback0_ota_bump_top vdd back0_ota_left back0_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mback0_ota_bump_bottom back0_ota_bump back0_ota_right back0_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iforward0 vbias forward0 {i_forward0}
Mforward0_diode forward0 forward0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward0_ota_tail forward0_ota_common forward0 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward0_ota_plus forward0_ota_diode band0 forward0_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mforward0_ota_minus low0 ref forward0_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mforward0_ota_load forward0_ota_diode forward0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward0_ota_copy low0 forward0_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward0_ota_under_plus forward0_ota_left forward0_ota_left forward0_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward0_ota_under_minus forward0_ota_right forward0_ota_right forward0_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward0_ota_bump_top vdd forward0_ota_left forward0_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Mforward0_ota_bump_bottom forward0_ota_bump forward0_ota_right forward0_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Cstore0 band0 0 {c_store0}
Cintegral0 low0 0 1e-11
Cfeed in1 band0 {c_feed}
Idrive1 vbias drive1 {i_drive1}
Mdrive1_diode drive1 drive1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_tail drive1_ota_common drive1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_plus drive1_ota_diode drive1_in drive1_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mdrive1_ota_minus band1 band1 drive1_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_ota_load drive1_ota_diode drive1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive1_ota_copy band1 drive1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_ota_under_plus drive1_ota_left drive1_ota_left drive1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_ota_under_minus drive1_ota_right drive1_ota_right drive1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_ota_bump_top vdd drive1_ota_left drive1_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mdrive1_ota_bump_bottom drive1_ota_bump drive1_ota_right drive1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iback1 vbias back1 {i_back1}
Mback1_diode back1 back1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_tail back1_ota_common back1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_plus back1_ota_diode back1_in back1_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mback1_ota_minus band1 low1 back1_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback1_ota_load back1_ota_diode back1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback1_ota_copy band1 back1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_ota_under_plus back1_ota_left back1_ota_left back1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback1_ota_under_minus back1_ota_right back1_ota_right back1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback1_ota_bump_top vdd back1_ota_left back1_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mback1_ota_bump_bottom back1_ota_bump back1_ota_right back1_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iforward1 vbias forward1 {i_forward1}
Mforward1_diode forward1 forward1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward1_ota_tail forward1_ota_common forward1 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward1_ota_plus forward1_ota_diode band1 forward1_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mforward1_ota_minus low1 ref forward1_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mforward1_ota_load forward1_ota_diode forward1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward1_ota_copy low1 forward1_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward1_ota_under_plus forward1_ota_left forward1_ota_left forward1_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward1_ota_under_minus forward1_ota_right forward1_ota_right forward1_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward1_ota_bump_top vdd forward1_ota_left forward1_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Mforward1_ota_bump_bottom forward1_ota_bump forward1_ota_right forward1_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Cstore1 band1 0 1e-11
Cintegral1 low1 0 1e-11
Idrive2 vbias drive2 {i_drive2}
Mdrive2_diode drive2 drive2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_tail drive2_ota_common drive2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_plus drive2_ota_diode ref drive2_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mdrive2_ota_minus band2 band2 drive2_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive2_ota_load drive2_ota_diode drive2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mdrive2_ota_copy band2 drive2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive2_ota_under_plus drive2_ota_left drive2_ota_left drive2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive2_ota_under_minus drive2_ota_right drive2_ota_right drive2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive2_ota_bump_top vdd drive2_ota_left drive2_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mdrive2_ota_bump_bottom drive2_ota_bump drive2_ota_right drive2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iback2 vbias back2 {i_back2}
Mback2_diode back2 back2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_tail back2_ota_common back2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_plus back2_ota_diode back2_in back2_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mback2_ota_minus band2 out back2_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback2_ota_load back2_ota_diode back2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback2_ota_copy band2 back2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_ota_under_plus back2_ota_left back2_ota_left back2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback2_ota_under_minus back2_ota_right back2_ota_right back2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback2_ota_bump_top vdd back2_ota_left back2_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mback2_ota_bump_bottom back2_ota_bump back2_ota_right back2_ota_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Iforward2 vbias forward2 {i_forward2}
Mforward2_diode forward2 forward2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mforward2_ota_tail forward2_ota_common forward2 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward2_ota_plus forward2_ota_diode band2 forward2_ota_left 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mforward2_ota_minus out ref forward2_ota_right 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward2_ota_load forward2_ota_diode forward2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mforward2_ota_copy out forward2_ota_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mforward2_ota_under_plus forward2_ota_left forward2_ota_left forward2_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward2_ota_under_minus forward2_ota_right forward2_ota_right forward2_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mforward2_ota_bump_top vdd forward2_ota_left forward2_ota_bump 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Mforward2_ota_bump_bottom forward2_ota_bump forward2_ota_right forward2_ota_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05 m=2
Cstore2 band2 0 1e-11
Cintegral2 out 0 1e-11
Ibandpass vbias bandpass {i_bandpass}
Mbandpass_diode bandpass bandpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Ilowpass vbias lowpass {i_lowpass}
Mlowpass_diode lowpass lowpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_in_bandpass_tail back0_in_bandpass_common bandpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback0_in_bandpass_plus back0_in_bandpass_diode ref back0_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback0_in_bandpass_minus back0_in back0_in back0_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback0_in_bandpass_load back0_in_bandpass_diode back0_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_in_bandpass_copy back0_in back0_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback0_in_lowpass_tail back0_in_lowpass_common lowpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback0_in_lowpass_plus back0_in_lowpass_diode in1 back0_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback0_in_lowpass_minus back0_in back0_in back0_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback0_in_lowpass_load back0_in_lowpass_diode back0_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback0_in_lowpass_copy back0_in back0_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mdrive1_in_bandpass_tail drive1_in_bandpass_common bandpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mdrive1_in_bandpass_plus drive1_in_bandpass_diode band0 drive1_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05
+ ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_in_bandpass_minus drive1_in drive1_in drive1_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_in_bandpass_load drive1_in_bandpass_diode drive1_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05
+ ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_in_bandpass_copy drive1_in drive1_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mdrive1_in_lowpass_tail drive1_in_lowpass_common lowpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mdrive1_in_lowpass_plus drive1_in_lowpass_diode ref drive1_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_in_lowpass_minus drive1_in drive1_in drive1_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mdrive1_in_lowpass_load drive1_in_lowpass_diode drive1_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdrive1_in_lowpass_copy drive1_in drive1_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback1_in_bandpass_tail back1_in_bandpass_common bandpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback1_in_bandpass_plus back1_in_bandpass_diode ref back1_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback1_in_bandpass_minus back1_in back1_in back1_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback1_in_bandpass_load back1_in_bandpass_diode back1_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_in_bandpass_copy back1_in back1_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback1_in_lowpass_tail back1_in_lowpass_common lowpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback1_in_lowpass_plus back1_in_lowpass_diode low0 back1_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback1_in_lowpass_minus back1_in back1_in back1_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback1_in_lowpass_load back1_in_lowpass_diode back1_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback1_in_lowpass_copy back1_in back1_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback2_in_bandpass_tail back2_in_bandpass_common bandpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback2_in_bandpass_plus back2_in_bandpass_diode band1 back2_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback2_in_bandpass_minus back2_in back2_in back2_in_bandpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback2_in_bandpass_load back2_in_bandpass_diode back2_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_in_bandpass_copy back2_in back2_in_bandpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
Mback2_in_lowpass_tail back2_in_lowpass_common lowpass 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mback2_in_lowpass_plus back2_in_lowpass_diode low1 back2_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mback2_in_lowpass_minus back2_in back2_in back2_in_lowpass_common 0 nch w=2.4e-05 l=1.2e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mback2_in_lowpass_load back2_in_lowpass_diode back2_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11
+ as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mback2_in_lowpass_copy back2_in back2_in_lowpass_diode vdd vdd pch w=1.2e-05 l=2.4e-05 ad=1.8e-11 as=1.8e-11
+ pd=1.5e-05 ps=1.5e-05
.nodeset v(drive0)=0.38 v(drive0_ota_common)=0.60 v(drive0_ota_diode)=1.79 v(drive0_ota_left)=1.07 v(band0)=1.63
+ v(drive0_ota_right)=1.07 v(drive0_ota_bump)=0.62 v(back0)=0.38 v(back0_ota_common)=0.60 v(back0_ota_diode)=1.78
+ v(back0_in)=1.63 v(back0_ota_left)=1.07 v(low0)=1.63 v(back0_ota_right)=1.07 v(back0_ota_bump)=0.62
+ v(forward0)=0.38 v(forward0_ota_common)=0.60 v(forward0_ota_diode)=1.78 v(forward0_ota_left)=1.07
+ v(forward0_ota_right)=1.07 v(forward0_ota_bump)=0.62 v(drive1)=0.51 v(drive1_ota_common)=0.42
+ v(drive1_ota_diode)=1.65 v(drive1_in)=1.63 v(drive1_ota_left)=0.97 v(band1)=1.63 v(drive1_ota_right)=0.97
+ v(drive1_ota_bump)=0.44 v(back1)=0.51 v(back1_ota_common)=0.42 v(back1_ota_diode)=1.65 v(back1_in)=1.63
+ v(back1_ota_left)=0.97 v(low1)=1.63 v(back1_ota_right)=0.97 v(back1_ota_bump)=0.44 v(forward1)=0.38
+ v(forward1_ota_common)=0.60 v(forward1_ota_diode)=1.78 v(forward1_ota_left)=1.07 v(forward1_ota_right)=1.07
+ v(forward1_ota_bump)=0.62 v(drive2)=0.51 v(drive2_ota_common)=0.42 v(drive2_ota_diode)=1.65
+ v(drive2_ota_left)=0.97 v(band2)=1.63 v(drive2_ota_right)=0.97 v(drive2_ota_bump)=0.44 v(back2)=0.51
+ v(back2_ota_common)=0.42 v(back2_ota_diode)=1.65 v(back2_in)=1.63 v(back2_ota_left)=0.97 v(out)=1.63
+ v(back2_ota_right)=0.97 v(back2_ota_bump)=0.44 v(forward2)=0.51 v(forward2_ota_common)=0.42
+ v(forward2_ota_diode)=1.65 v(forward2_ota_left)=0.97 v(forward2_ota_right)=0.97 v(forward2_ota_bump)=0.43
+ v(bandpass)=0.54 v(lowpass)=0.30 v(back0_in_bandpass_common)=0.93 v(back0_in_bandpass_diode)=1.60
+ v(back0_in_lowpass_common)=1.11 v(back0_in_lowpass_diode)=1.84 v(drive1_in_bandpass_common)=0.93
+ v(drive1_in_bandpass_diode)=1.60 v(drive1_in_lowpass_common)=1.11 v(drive1_in_lowpass_diode)=1.84
+ v(back1_in_bandpass_common)=0.93 v(back1_in_bandpass_diode)=1.60 v(back1_in_lowpass_common)=1.11
+ v(back1_in_lowpass_diode)=1.84 v(back2_in_bandpass_common)=0.93 v(back2_in_bandpass_diode)=1.60
+ v(back2_in_lowpass_common)=1.11 v(back2_in_lowpass_diode)=1.84
.ends channel_modulation

.subckt shared_converter gm vbias i_gm=1e-08
Igm vbias gm {i_gm}
Mgm_diode gm gm 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cgm_decoupling gm 0 1e-11
.nodeset v(gm)=0.57
.ends shared_converter

.subckt channel_converter in1 out gm vdd vbias ref i_null=4.02169e-09 code_null=256
Mgm_ota_tail gm_ota_common gm 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_plus gm_ota_diode in1 gm_ota_left 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mgm_ota_minus out ref gm_ota_right 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mgm_ota_load gm_ota_diode gm_ota_diode vdd vdd pch w=1.2e-05 l=4.8e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_copy out gm_ota_diode vdd vdd pch w=1.2e-05 l=4.8e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mgm_ota_under_plus gm_ota_left gm_ota_left gm_ota_common 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mgm_ota_under_minus gm_ota_right gm_ota_right gm_ota_common 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mgm_ota_bump_top vdd gm_ota_left gm_ota_bump 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
+ m=2
Mgm_ota_bump_bottom gm_ota_bump gm_ota_right gm_ota_common 0 nch w=2.4e-05 l=2.4e-05 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Inull_fixed vbias out {i_null*0.1}
Inull_bit0 vbias out {i_null*0.003515625*1*(floor(code_null/1)-2*floor(code_null/2))}
Inull_bit1 vbias out {i_null*0.003515625*2*(floor(code_null/2)-2*floor(code_null/4))}
Inull_bit2 vbias out {i_null*0.003515625*4*(floor(code_null/4)-2*floor(code_null/8))}
Inull_bit3 vbias out {i_null*0.003515625*8*(floor(code_null/8)-2*floor(code_null/16))}
Inull_bit4 vbias out {i_null*0.003515625*16*(floor(code_null/16)-2*floor(code_null/32))}
Inull_bit5 vbias out {i_null*0.003515625*32*(floor(code_null/32)-2*floor(code_null/64))}
Inull_bit6 vbias out {i_null*0.003515625*64*(floor(code_null/64)-2*floor(code_null/128))}
Inull_bit7 vbias out {i_null*0.003515625*128*(floor(code_null/128)-2*floor(code_null/256))}
Inull_bit8 vbias out {i_null*0.003515625*256*(floor(code_null/256)-2*floor(code_null/512))}
Inull_spare vbias 0 {i_null*0.003515625*(511-code_null)}
Mnull_sink out gm 0 0 nch w=6e-06 l=1.5e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
.nodeset v(gm_ota_common)=0.30 v(gm_ota_diode)=1.56 v(gm_ota_left)=0.90 v(gm_ota_right)=0.90 v(gm_ota_bump)=0.32
.ends channel_converter

.subckt shared_magnitude gate_n gate_p vbias mid i_gate_n=1e-11 i_gate_p=1e-11
Igate_n vbias gate_n {i_gate_n}
Mgate_n_diode gate_n gate_n mid 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_n_decoupling gate_n 0 1e-11
Igate_p gate_p 0 {i_gate_p}
Mgate_p_diode gate_p gate_p mid vbias pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_p_decoupling gate_p 0 1e-11
.nodeset v(gate_n)=2.04 v(gate_p)=0.52
.ends shared_magnitude

.subckt channel_magnitude in1 out gate_n gate_p vdd low cascode_p
Mdump dumped gate_n in1 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mpass passed gate_p in1 vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mdump_diode dumped dumped vdd vdd pch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mdiode passed passed low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mcopy turn passed low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mturn_diode turn turn vdd vdd pch w=1.2e-05 l=9e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Moutput output_inner turn vdd vdd pch w=1.2e-05 l=9e-06 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Moutput_cascode out cascode_p output_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mcopy_dumped copy_dumped_inner dumped vdd vdd pch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mcopy_dumped_cascode out cascode_p copy_dumped_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06
+ ps=6e-06
.nodeset v(dumped)=1.87 v(in1)=1.44 v(passed)=0.73 v(turn)=1.86 v(output_inner)=2.09 v(copy_dumped_inner)=2.09
.ends channel_magnitude

.subckt shared_depth anchor scale middle load vbias ref i_anchor=1.5e-10 i_scale=2.06157e-09 i_middle=3e-10
+ i_load=5e-09
Ianchor anchor 0 {i_anchor}
Manchor_diode anchor anchor ref vbias pch w=6e-06 l=3e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Canchor_decoupling anchor 0 1e-11
Iscale vbias scale {i_scale}
Mscale_diode scale scale 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cscale_decoupling scale 0 1e-11
Imiddle middle 0 {i_middle}
Mmiddle_diode middle middle vbias vbias pch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Cmiddle_decoupling middle 0 1e-11
Iload vbias load {i_load}
Mload_diode load load 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cload_decoupling load 0 1e-11
.nodeset v(anchor)=0.66 v(scale)=0.51 v(middle)=1.77 v(load)=0.54
.ends shared_depth

.subckt channel_depth in1 out anchor scale load middle vdd ref low
Mlog 0 anchor in1 vdd pch w=6e-06 l=3e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=4
Mscale_ota_tail scale_ota_common scale 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mscale_ota_plus scale_ota_diode ref scale_ota_left 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mscale_ota_minus scaled in1 scale_ota_right 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mscale_ota_load scale_ota_diode scale_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mscale_ota_copy scaled scale_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mscale_ota_under_plus scale_ota_left scale_ota_left scale_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mscale_ota_under_minus scale_ota_right scale_ota_right scale_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11
+ as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mscale_ota_bump_top vdd scale_ota_left scale_ota_bump 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mscale_ota_bump_bottom scale_ota_bump scale_ota_right scale_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Mload_ota_tail load_ota_common load 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mload_ota_plus load_ota_diode middle load_ota_left 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05
Mload_ota_minus scaled scaled load_ota_right 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Mload_ota_load load_ota_diode load_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05
+ ps=1.5e-05
Mload_ota_copy scaled load_ota_diode vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mload_ota_under_plus load_ota_left load_ota_left load_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mload_ota_under_minus load_ota_right load_ota_right load_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05
Mload_ota_bump_top vdd load_ota_left load_ota_bump 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05
+ ps=2.7e-05 m=2
Mload_ota_bump_bottom load_ota_bump load_ota_right load_ota_common 0 nch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11
+ pd=2.7e-05 ps=2.7e-05 m=2
Mexponential out scaled vdd vdd pch w=2.4e-05 l=6e-06 ad=3.6e-11 as=3.6e-11 pd=2.7e-05 ps=2.7e-05
Vsense_diode out diode_drain 0
Mdiode diode_drain out low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
.nodeset v(in1)=1.53 v(scale_ota_common)=0.43 v(scale_ota_diode)=1.66 v(scale_ota_left)=0.97 v(scaled)=1.81
+ v(scale_ota_right)=0.93 v(scale_ota_bump)=0.48 v(load_ota_common)=0.52 v(load_ota_diode)=1.66
+ v(load_ota_left)=1.09 v(load_ota_right)=1.11 v(load_ota_bump)=0.54 v(out)=0.81
.ends channel_depth

.subckt shared_smoother pull push vbias i_pull=7.5977e-11 i_push=7.43228e-11
Ipull vbias pull {i_pull}
Mpull_diode pull pull 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cpull_decoupling pull 0 1e-11
Ipush push 0 {i_push}
Mpush_diode push push vbias vbias pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cpush_decoupling push 0 1e-11
.nodeset v(pull)=0.38 v(push)=1.77
.ends shared_smoother

.subckt channel_smoother in1 out push pull vdd low
Mfollower vdd in1 hold 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mshifter shifted shifted hold 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Moutput out shifted low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msource shifted push vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink hold pull 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Cstore hold 0 1e-11
.nodeset v(hold)=0.36 v(shifted)=0.81
.ends channel_smoother
* analogfe seal 1: 17696758547192207380
