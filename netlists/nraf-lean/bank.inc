* Written by analogfe netlist: nraf-lean, c5, typical corner, nominal die
* Every channel of every stage, with its rails
* Rails
Vrail_vdd vdd 0 2.5
Vrail_vbias vbias 0 2.5
Vrail_ref ref 0 1.62898
Vrail_mid mid 0 1.44149
Vrail_low low 0 0.35
Vrail_cascode_n cascode_n 0 0.803161
Vrail_cascode_p cascode_p 0 1.33278

* Inputs
Vrest_preamplifier_0 rest_preamplifier_0 ref 0
Ein_preamplifier_0 preamplifier_0 rest_preamplifier_0 drive_preamplifier_0 0 1

* bandpass
Vdd_bandpass vdd_bandpass 0 2.5
Vbias_bandpass vbias_bandpass 0 2.5
Xbandpass_0 preamplifier_0 bandpass_0 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.0521e-10
+ i_width=1.96113e-10
Xbandpass_1 preamplifier_0 bandpass_1 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.82234e-10
+ i_width=3.7361e-10
Xbandpass_2 preamplifier_0 bandpass_2 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.11309e-09
+ i_width=7.13122e-10
Xbandpass_3 preamplifier_0 bandpass_3 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.13351e-09
+ i_width=1.36477e-09
Xbandpass_4 preamplifier_0 bandpass_4 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.10226e-09
+ i_width=2.6204e-09
Xbandpass_5 preamplifier_0 bandpass_5 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.91341e-09
+ i_width=5.05221e-09

* compressor
Vdd_compressor vdd_compressor 0 2.5
Vbias_compressor vbias_compressor 0 2.5
Xcompressor_shared compressor_bias vbias_compressor shared_compressor i_bias=3.35e-09
Xcompressor_0 bandpass_0 compressor_0_p compressor_0_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_1 bandpass_1 compressor_1_p compressor_1_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_2 bandpass_2 compressor_2_p compressor_2_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_3 bandpass_3 compressor_3_p compressor_3_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_4 bandpass_4 compressor_4_p compressor_4_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_5 bandpass_5 compressor_5_p compressor_5_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor

* inhibition
Vdd_inhibition vdd_inhibition 0 2.5
Vbias_inhibition vbias_inhibition 0 2.5
Xinhibition_0 compressor_0_p compressor_0_n compressor_1_p compressor_1_n from_inhibition_0 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_0 from_inhibition_0 inhibition_0 0
Xinhibition_1 compressor_1_p compressor_1_n compressor_2_p compressor_2_n from_inhibition_1 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_1 from_inhibition_1 inhibition_1 0
Xinhibition_2 compressor_2_p compressor_2_n compressor_3_p compressor_3_n from_inhibition_2 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_2 from_inhibition_2 inhibition_2 0
Xinhibition_3 compressor_3_p compressor_3_n compressor_4_p compressor_4_n from_inhibition_3 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_3 from_inhibition_3 inhibition_3 0
Xinhibition_4 compressor_4_p compressor_4_n compressor_5_p compressor_5_n from_inhibition_4 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_4 from_inhibition_4 inhibition_4 0

* rectifier
Vdd_rectifier vdd_rectifier 0 2.5
Vbias_rectifier vbias_rectifier 0 2.5
Xrectifier_shared rectifier_gate_n rectifier_gate_p rectifier_bias vbias_rectifier mid shared_rectifier
+ i_gate_n=1e-11 i_gate_p=1e-11 i_bias=1.984e-09
Xrectifier_0 inhibition_0 rectifier_0 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_1 inhibition_1 rectifier_1 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_2 inhibition_2 rectifier_2 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_3 inhibition_3 rectifier_3 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_4 inhibition_4 rectifier_4 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier

* smoother
Vdd_smoother vdd_smoother 0 2.5
Vbias_smoother vbias_smoother 0 2.5
Xsmoother_shared smoother_pull smoother_push vbias_smoother shared_smoother i_pull=2.06144e-11 i_push=2.01346e-11
Xsmoother_0 rectifier_0 from_smoother_0 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_0 from_smoother_0 ref 0
Xsmoother_1 rectifier_1 from_smoother_1 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_1 from_smoother_1 ref 0
Xsmoother_2 rectifier_2 from_smoother_2 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_2 from_smoother_2 ref 0
Xsmoother_3 rectifier_3 from_smoother_3 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_3 from_smoother_3 ref 0
Xsmoother_4 rectifier_4 from_smoother_4 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_4 from_smoother_4 ref 0
* analogfe seal 1: 11005238633121167608
