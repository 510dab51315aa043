* Written by analogfe netlist: ams, c5, typical corner, nominal die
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

* bands
Vdd_bands vdd_bands 0 2.5
Vbias_bands vbias_bands 0 2.5
Xbands_0 preamplifier_0 bands_0 vdd_bands vbias_bands ref channel_bands i_drive0=3.98006e-10 i_back0=7.93904e-10
+ i_forward0=7.91839e-10 c_store0=1.02606e-11 c_feed=9.73939e-12 i_drive1=3.72108e-10 i_back1=3.70222e-10
+ i_forward1=2.82072e-10 i_drive2=2.71765e-10 i_back2=5.30684e-10 i_forward2=5.3552e-10
Xbands_1 preamplifier_0 bands_1 vdd_bands vbias_bands ref channel_bands i_drive0=7.3379e-10 i_back0=2.35662e-09
+ i_forward0=2.35145e-09 c_store0=1.50427e-11 c_feed=4.95728e-12 i_drive1=5.21262e-10 i_back1=7.81063e-10
+ i_forward1=7.74753e-10 i_drive2=3.36394e-10 i_back2=1.04099e-09 i_forward2=1.05095e-09
Xbands_2 preamplifier_0 bands_2 vdd_bands vbias_bands ref channel_bands i_drive0=4.32347e-09 i_back0=4.43456e-09
+ i_forward0=4.41882e-09 c_store0=2.96026e-13 c_feed=1.9704e-11 i_drive1=8.43022e-08 i_back1=8.43186e-08
+ i_forward1=1.09213e-09 i_drive2=8.48842e-08 i_back2=8.46704e-08 i_forward2=8.61557e-08

* transconductor
Vdd_transconductor vdd_transconductor 0 2.5
Vbias_transconductor vbias_transconductor 0 2.5
Xtransconductor_shared transconductor_gm vbias_transconductor shared_transconductor i_gm=3e-08
Xtransconductor_0 bands_0 from_transconductor_0 transconductor_gm vdd_transconductor ref channel_transconductor
Vout_transconductor_0 from_transconductor_0 transconductor_0 0
Xtransconductor_1 bands_1 from_transconductor_1 transconductor_gm vdd_transconductor ref channel_transconductor
Vout_transconductor_1 from_transconductor_1 transconductor_1 0
Xtransconductor_2 bands_2 from_transconductor_2 transconductor_gm vdd_transconductor ref channel_transconductor
Vout_transconductor_2 from_transconductor_2 transconductor_2 0

* rectifier
Vdd_rectifier vdd_rectifier 0 2.5
Vbias_rectifier vbias_rectifier 0 2.5
Xrectifier_shared rectifier_gate_n rectifier_gate_p rectifier_bias vbias_rectifier mid shared_rectifier
+ i_gate_n=1e-11 i_gate_p=1e-11 i_bias=8e-09
Xrectifier_0 transconductor_0 from_rectifier_0 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid
+ low cascode_p channel_rectifier
Vout_rectifier_0 from_rectifier_0 rectifier_0 0
Xrectifier_1 transconductor_1 from_rectifier_1 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid
+ low cascode_p channel_rectifier
Vout_rectifier_1 from_rectifier_1 rectifier_1 0
Xrectifier_2 transconductor_2 from_rectifier_2 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid
+ low cascode_p channel_rectifier
Vout_rectifier_2 from_rectifier_2 rectifier_2 0

* envelope
Vdd_envelope vdd_envelope 0 2.5
Vbias_envelope vbias_envelope 0 2.5
Xenvelope_shared envelope_pull envelope_push vbias_envelope shared_envelope i_pull=5.23409e-10 i_push=5.16026e-10
Xenvelope_0 rectifier_0 from_envelope_0 envelope_push envelope_pull vdd_envelope low cascode_p channel_envelope
Vout_envelope_0 from_envelope_0 envelope_0 0
Xenvelope_1 rectifier_1 from_envelope_1 envelope_push envelope_pull vdd_envelope low cascode_p channel_envelope
Vout_envelope_1 from_envelope_1 envelope_1 0
Xenvelope_2 rectifier_2 from_envelope_2 envelope_push envelope_pull vdd_envelope low cascode_p channel_envelope
Vout_envelope_2 from_envelope_2 envelope_2 0

* compression
Vdd_compression vdd_compression 0 2.5
Vbias_compression vbias_compression 0 2.5
Xcompression_shared compression_anchor compression_smooth compression_buffer vbias_compression ref
+ shared_compression i_anchor=5e-12 i_smooth=3.85242e-10 i_buffer=5e-08
Xcompression_0 envelope_0 compression_0 compression_anchor compression_smooth compression_buffer vdd_compression
+ channel_compression
Xcompression_1 envelope_1 compression_1 compression_anchor compression_smooth compression_buffer vdd_compression
+ channel_compression
Xcompression_2 envelope_2 compression_2 compression_anchor compression_smooth compression_buffer vdd_compression
+ channel_compression

* modulation
Vdd_modulation vdd_modulation 0 2.5
Vbias_modulation vbias_modulation 0 2.5
Xmodulation_0 compression_0 modulation_0 vdd_modulation vbias_modulation ref channel_modulation i_drive0=3.60286e-10
+ i_back0=1.85483e-10 i_forward0=1.82426e-10 c_store0=9.999e-12 c_feed=1e-15 i_drive1=2.627e-10 i_back1=1.8548e-10
+ i_forward1=1.82492e-10 i_drive2=9.36992e-11 i_back2=1.83395e-10 i_forward2=1.84519e-10 i_bandpass=1e-11
+ i_lowpass=5e-09
Xmodulation_1 compression_0 modulation_1 vdd_modulation vbias_modulation ref channel_modulation i_drive0=8.92714e-11
+ i_back0=1.95042e-10 i_forward0=1.92267e-10 c_store0=5.67963e-12 c_feed=4.32037e-12 i_drive1=3.09391e-10
+ i_back1=3.10782e-10 i_forward1=2.93793e-10 i_drive2=2.14829e-10 i_back2=4.70377e-10 i_forward2=4.73201e-10
+ i_bandpass=5e-09 i_lowpass=1e-11
Xmodulation_2 compression_0 modulation_2 vdd_modulation vbias_modulation ref channel_modulation i_drive0=4.01485e-10
+ i_back0=5.24485e-10 i_forward0=5.16801e-10 c_store0=1.98638e-12 c_feed=8.01362e-12 i_drive1=3.02831e-09
+ i_back1=3.03951e-09 i_forward1=5.78249e-10 i_drive2=2.57466e-09 i_back2=3.36916e-09 i_forward2=3.38958e-09
+ i_bandpass=5e-09 i_lowpass=1e-11
Xmodulation_3 compression_1 modulation_3 vdd_modulation vbias_modulation ref channel_modulation i_drive0=1.48647e-10
+ i_back0=7.66281e-11 i_forward0=7.53742e-11 c_store0=9.999e-12 c_feed=1e-15 i_drive1=1.08471e-10
+ i_back1=7.66254e-11 i_forward1=7.5402e-11 i_drive2=3.87624e-11 i_back2=7.57623e-11 i_forward2=7.62387e-11
+ i_bandpass=1e-11 i_lowpass=5e-09
Xmodulation_4 compression_1 modulation_4 vdd_modulation vbias_modulation ref channel_modulation i_drive0=7.35321e-11
+ i_back0=7.77539e-11 i_forward0=7.66275e-11 c_store0=3.60833e-13 c_feed=9.63917e-12 i_drive1=2.35481e-09
+ i_back1=2.36279e-09 i_forward1=7.80778e-11 i_drive2=2.25148e-09 i_back2=2.38219e-09 i_forward2=2.39616e-09
+ i_bandpass=5e-09 i_lowpass=1e-11
Xmodulation_5 compression_1 modulation_5 vdd_modulation vbias_modulation ref channel_modulation i_drive0=9.40485e-10
+ i_back0=2.55916e-09 i_forward0=2.52204e-09 c_store0=6.78839e-12 c_feed=3.21161e-12 i_drive1=2.89482e-09
+ i_back1=3.64897e-09 i_forward1=3.59603e-09 i_drive2=1.89073e-09 i_back2=5.15496e-09 i_forward2=5.18719e-09
+ i_bandpass=5e-09 i_lowpass=1e-11
Xmodulation_6 compression_2 modulation_6 vdd_modulation vbias_modulation ref channel_modulation i_drive0=1.48647e-10
+ i_back0=7.66281e-11 i_forward0=7.53742e-11 c_store0=9.999e-12 c_feed=1e-15 i_drive1=1.08471e-10
+ i_back1=7.66254e-11 i_forward1=7.5402e-11 i_drive2=3.87624e-11 i_back2=7.57623e-11 i_forward2=7.62387e-11
+ i_bandpass=1e-11 i_lowpass=5e-09
Xmodulation_7 compression_2 modulation_7 vdd_modulation vbias_modulation ref channel_modulation i_drive0=1.78635e-11
+ i_back0=7.88879e-11 i_forward0=7.78029e-11 c_store0=8.50783e-12 c_feed=1.49217e-12 i_drive1=4.53721e-11
+ i_back1=9.70682e-11 i_forward1=9.56971e-11 i_drive2=2.67329e-11 i_back2=1.18154e-10 i_forward2=1.1892e-10
+ i_bandpass=5e-09 i_lowpass=1e-11
Xmodulation_8 compression_2 modulation_8 vdd_modulation vbias_modulation ref channel_modulation i_drive0=1.167e-10
+ i_back0=1.25448e-10 i_forward0=1.23621e-10 c_store0=4.78472e-13 c_feed=9.52153e-12 i_drive1=2.89695e-09
+ i_back1=2.90703e-09 i_forward1=1.26746e-10 i_drive2=2.74247e-09 i_back2=2.94951e-09 i_forward2=2.96711e-09
+ i_bandpass=5e-09 i_lowpass=1e-11

* converter
Vdd_converter vdd_converter 0 2.5
Vbias_converter vbias_converter 0 2.5
Xconverter_shared converter_gm vbias_converter shared_converter i_gm=1e-08
Xconverter_0 modulation_0 from_converter_0 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=3.98232e-09 code_null=256
Vout_converter_0 from_converter_0 converter_0 0
Xconverter_1 modulation_1 from_converter_1 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.01735e-09 code_null=256
Vout_converter_1 from_converter_1 converter_1 0
Xconverter_2 modulation_2 from_converter_2 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.02062e-09 code_null=256
Vout_converter_2 from_converter_2 converter_2 0
Xconverter_3 modulation_3 from_converter_3 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=3.97258e-09 code_null=256
Vout_converter_3 from_converter_3 converter_3 0
Xconverter_4 modulation_4 from_converter_4 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.02169e-09 code_null=256
Vout_converter_4 from_converter_4 converter_4 0
Xconverter_5 modulation_5 from_converter_5 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.01951e-09 code_null=256
Vout_converter_5 from_converter_5 converter_5 0
Xconverter_6 modulation_6 from_converter_6 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=3.97258e-09 code_null=256
Vout_converter_6 from_converter_6 converter_6 0
Xconverter_7 modulation_7 from_converter_7 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.01747e-09 code_null=256
Vout_converter_7 from_converter_7 converter_7 0
Xconverter_8 modulation_8 from_converter_8 converter_gm vdd_converter vbias_converter ref channel_converter
+ i_null=4.02184e-09 code_null=256
Vout_converter_8 from_converter_8 converter_8 0

* magnitude
Vdd_magnitude vdd_magnitude 0 2.5
Vbias_magnitude vbias_magnitude 0 2.5
Xmagnitude_shared magnitude_gate_n magnitude_gate_p vbias_magnitude mid shared_magnitude i_gate_n=1e-11
+ i_gate_p=1e-11
Xmagnitude_0 converter_0 from_magnitude_0 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_0 from_magnitude_0 magnitude_0 0
Xmagnitude_1 converter_1 from_magnitude_1 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_1 from_magnitude_1 magnitude_1 0
Xmagnitude_2 converter_2 from_magnitude_2 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_2 from_magnitude_2 magnitude_2 0
Xmagnitude_3 converter_3 from_magnitude_3 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_3 from_magnitude_3 magnitude_3 0
Xmagnitude_4 converter_4 from_magnitude_4 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_4 from_magnitude_4 magnitude_4 0
Xmagnitude_5 converter_5 from_magnitude_5 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_5 from_magnitude_5 magnitude_5 0
Xmagnitude_6 converter_6 from_magnitude_6 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_6 from_magnitude_6 magnitude_6 0
Xmagnitude_7 converter_7 from_magnitude_7 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_7 from_magnitude_7 magnitude_7 0
Xmagnitude_8 converter_8 from_magnitude_8 magnitude_gate_n magnitude_gate_p vdd_magnitude low cascode_p
+ channel_magnitude
Vout_magnitude_8 from_magnitude_8 magnitude_8 0

* depth
Vdd_depth vdd_depth 0 2.5
Vbias_depth vbias_depth 0 2.5
Xdepth_shared depth_anchor depth_scale depth_middle depth_load vbias_depth ref shared_depth i_anchor=1.5e-10
+ i_scale=2.06157e-09 i_middle=3e-10 i_load=5e-09
Xdepth_0 magnitude_0 depth_0 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_1 magnitude_1 depth_1 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_2 magnitude_2 depth_2 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_3 magnitude_3 depth_3 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_4 magnitude_4 depth_4 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_5 magnitude_5 depth_5 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_6 magnitude_6 depth_6 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_7 magnitude_7 depth_7 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth
Xdepth_8 magnitude_8 depth_8 depth_anchor depth_scale depth_load depth_middle vdd_depth ref low channel_depth

* smoother
Vdd_smoother vdd_smoother 0 2.5
Vbias_smoother vbias_smoother 0 2.5
Xsmoother_shared smoother_pull smoother_push vbias_smoother shared_smoother i_pull=7.5977e-11 i_push=7.43228e-11
Xsmoother_0 depth_0 from_smoother_0 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_0 from_smoother_0 ref 0
Xsmoother_1 depth_1 from_smoother_1 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_1 from_smoother_1 ref 0
Xsmoother_2 depth_2 from_smoother_2 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_2 from_smoother_2 ref 0
Xsmoother_3 depth_3 from_smoother_3 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_3 from_smoother_3 ref 0
Xsmoother_4 depth_4 from_smoother_4 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_4 from_smoother_4 ref 0
Xsmoother_5 depth_5 from_smoother_5 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_5 from_smoother_5 ref 0
Xsmoother_6 depth_6 from_smoother_6 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_6 from_smoother_6 ref 0
Xsmoother_7 depth_7 from_smoother_7 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_7 from_smoother_7 ref 0
Xsmoother_8 depth_8 from_smoother_8 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_8 from_smoother_8 ref 0
* analogfe seal 1: 09441264230705216730
