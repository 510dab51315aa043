* Written by analogfe netlist: nraf-lean, c5, typical corner, nominal die
* Each stage's subcircuits: one channel, and what the channels share
.subckt channel_bandpass in1 out vdd vbias ref i_centre=2.13351e-09 i_width=1.36477e-09
Icentre vbias centre {i_centre}
Mcentre_diode centre centre 0 0 nch w=6e-06 l=2.216e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Iwidth vbias width {i_width}
Mwidth_diode width width 0 0 nch w=6e-06 l=2.216e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_tail drive_common width 0 0 nch w=6e-06 l=2.216e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_plus drive_diode in1 drive_left 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_minus out out drive_right 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_load drive_diode drive_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mdrive_copy out drive_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mdrive_under_plus drive_left drive_left drive_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_under_minus drive_right drive_right drive_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mdrive_bump_top vdd drive_left drive_bump 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=2
Mdrive_bump_bottom drive_bump drive_right drive_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=2
Mback_tail back_common centre 0 0 nch w=6e-06 l=2.216e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mback_plus back_diode ref back_left 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mback_minus out lowpass back_right 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mback_load back_diode back_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mback_copy out back_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mback_under_plus back_left back_left back_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mback_under_minus back_right back_right back_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mback_bump_top vdd back_left back_bump 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=2
Mback_bump_bottom back_bump back_right back_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=2
Mforward_tail forward_common centre 0 0 nch w=6e-06 l=2.216e-05 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mforward_plus forward_diode out forward_left 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mforward_minus lowpass ref forward_right 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06
Mforward_load forward_diode forward_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mforward_copy lowpass forward_diode vdd vdd pch w=9e-06 l=9e-06 ad=1.35e-11 as=1.35e-11 pd=1.2e-05 ps=1.2e-05
Mforward_under_plus forward_left forward_left forward_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06
+ ps=9e-06
Mforward_under_minus forward_right forward_right forward_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06
+ ps=9e-06
Mforward_bump_top vdd forward_left forward_bump 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06 ps=9e-06 m=2
Mforward_bump_bottom forward_bump forward_right forward_common 0 nch w=6e-06 l=4e-06 ad=9e-12 as=9e-12 pd=9e-06
+ ps=9e-06 m=2
Cband out 0 1.623e-12
Cintegral lowpass 0 1.623e-12
.nodeset v(centre)=0.56 v(width)=0.54 v(drive_common)=0.43 v(drive_diode)=1.70 v(drive_left)=0.97 v(out)=1.63
+ v(drive_right)=0.97 v(drive_bump)=0.45 v(back_common)=0.41 v(back_diode)=1.68 v(back_left)=0.96 v(lowpass)=1.63
+ v(back_right)=0.96 v(back_bump)=0.43 v(forward_common)=0.41 v(forward_diode)=1.68 v(forward_left)=0.96
+ v(forward_right)=0.96 v(forward_bump)=0.43
.ends channel_bandpass

.subckt shared_compressor bias vbias i_bias=3.35e-09
Ibias vbias bias {i_bias}
Mbias_diode bias bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cbias_decoupling bias 0 1e-11
.nodeset v(bias)=0.53
.ends shared_compressor

.subckt channel_compressor in1 out_p out_n bias vdd ref cascode_p
Mtail common bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mplus out_p in1 common 0 nch w=3.927e-05 l=6e-06 ad=5.8905e-11 as=5.8905e-11 pd=4.227e-05 ps=4.227e-05
Mminus out_n ref common 0 nch w=3.927e-05 l=6e-06 ad=5.8905e-11 as=5.8905e-11 pd=4.227e-05 ps=4.227e-05
Vsense_diode_p diode_p_inner diode_p_drain 0
Mdiode_p diode_p_drain out_p vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdiode_p_cascode out_p cascode_p diode_p_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Vsense_diode_n diode_n_inner diode_n_drain 0
Mdiode_n diode_n_drain out_n vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdiode_n_cascode out_n cascode_p diode_n_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
.nodeset v(common)=0.98 v(out_p)=1.65 v(out_n)=1.65 v(diode_p_inner)=2.24 v(diode_n_inner)=2.24
.ends channel_compressor

.subckt channel_inhibition in_p in_n in2_p in2_n out vdd cascode_n cascode_p
Mfrom_in_p from_in_p_inner in_p vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mfrom_in_p_cascode out cascode_p from_in_p_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mfrom_in_n from_in_n_inner in_n vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mfrom_in_n_cascode away cascode_p from_in_n_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mfrom_in2_n from_in2_n_inner in2_n vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mfrom_in2_n_cascode out cascode_p from_in2_n_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mfrom_in2_p from_in2_p_inner in2_p vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mfrom_in2_p_cascode away cascode_p from_in2_p_inner vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06
+ ps=6e-06
Mdiode diode_inner away 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mdiode_cascode away cascode_n diode_inner 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Msink sink_inner away 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink_cascode out cascode_n sink_inner 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
.nodeset v(from_in_p_inner)=2.24 v(from_in_n_inner)=2.24 v(away)=0.53 v(from_in2_n_inner)=2.24
+ v(from_in2_p_inner)=2.24 v(diode_inner)=0.24 v(sink_inner)=0.24
.ends channel_inhibition

.subckt shared_rectifier gate_n gate_p bias vbias mid i_gate_n=1e-11 i_gate_p=1e-11 i_bias=1.984e-09
Igate_n vbias gate_n {i_gate_n}
Mgate_n_diode gate_n gate_n mid 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_n_decoupling gate_n 0 1e-11
Igate_p gate_p 0 {i_gate_p}
Mgate_p_diode gate_p gate_p mid vbias pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Cgate_p_decoupling gate_p 0 1e-11
Ibias vbias bias {i_bias}
Mbias_diode bias bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cbias_decoupling bias 0 1e-11
.nodeset v(gate_n)=2.04 v(gate_p)=0.52 v(bias)=0.51
.ends shared_rectifier

.subckt channel_rectifier in1 out gate_n gate_p bias vdd mid low
Mdump dumped gate_n in1 0 nch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mpass out gate_p in1 vdd pch w=3e-06 l=1.8e-06 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mdump_diode dumped dumped vdd vdd pch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Vsense_diode out diode_drain 0
Mdiode diode_drain out low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msense_dumped hold dumped vdd vdd pch w=1.5e-06 l=4.8e-05 ad=2.25e-12 as=2.25e-12 pd=4.5e-06 ps=4.5e-06
Msense_passed hold out low 0 nch w=1.5e-06 l=4.8e-05 ad=2.25e-12 as=2.25e-12 pd=4.5e-06 ps=4.5e-06
Cstore hold 0 1e-11
Mservo_tail servo_common bias 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Mservo_plus servo_diode hold servo_common 0 nch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_minus in1 mid servo_common 0 nch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_load servo_diode servo_diode vdd vdd pch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
Mservo_copy in1 servo_diode vdd vdd pch w=3e-06 l=2.4e-05 ad=4.5e-12 as=4.5e-12 pd=6e-06 ps=6e-06
.nodeset v(dumped)=1.87 v(in1)=1.44 v(out)=0.73 v(hold)=1.44 v(servo_common)=0.71 v(servo_diode)=1.58
.ends channel_rectifier

.subckt shared_smoother pull push vbias i_pull=2.06144e-11 i_push=2.01346e-11
Ipull vbias pull {i_pull}
Mpull_diode pull pull 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cpull_decoupling pull 0 1e-11
Ipush push 0 {i_push}
Mpush_diode push push vbias vbias pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Cpush_decoupling push 0 1e-11
.nodeset v(pull)=0.33 v(push)=1.82
.ends shared_smoother

.subckt channel_smoother in1 out push pull vdd low
Mfollower vdd in1 hold 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Mshifter shifted shifted hold 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Moutput out shifted low 0 nch w=1.8e-05 l=9e-06 ad=2.7e-11 as=2.7e-11 pd=2.1e-05 ps=2.1e-05
Msource shifted push vdd vdd pch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05
Msink hold pull 0 0 nch w=1.2e-05 l=1.2e-05 ad=1.8e-11 as=1.8e-11 pd=1.5e-05 ps=1.5e-05 m=2
Cstore hold 0 1e-11
.nodeset v(hold)=0.33 v(shifted)=0.72
.ends channel_smoother
* analogfe seal 1: 12397459853536852669
