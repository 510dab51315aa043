* Written by analogfe netlist: nraf, c5, typical corner, nominal die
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
Xbandpass_0 preamplifier_0 bandpass_0 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.24184e-09
+ i_width=5.47397e-10
Xbandpass_1 preamplifier_0 bandpass_1 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.30873e-09
+ i_width=5.63636e-10
Xbandpass_2 preamplifier_0 bandpass_2 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.37762e-09
+ i_width=5.8036e-10
Xbandpass_3 preamplifier_0 bandpass_3 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.44858e-09
+ i_width=5.97582e-10
Xbandpass_4 preamplifier_0 bandpass_4 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.52168e-09
+ i_width=6.15318e-10
Xbandpass_5 preamplifier_0 bandpass_5 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.59697e-09
+ i_width=6.33584e-10
Xbandpass_6 preamplifier_0 bandpass_6 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.67452e-09
+ i_width=6.52395e-10
Xbandpass_7 preamplifier_0 bandpass_7 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.7544e-09
+ i_width=6.71767e-10
Xbandpass_8 preamplifier_0 bandpass_8 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.83669e-09
+ i_width=6.91718e-10
Xbandpass_9 preamplifier_0 bandpass_9 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.92144e-09
+ i_width=7.12265e-10
Xbandpass_10 preamplifier_0 bandpass_10 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.00875e-09
+ i_width=7.33426e-10
Xbandpass_11 preamplifier_0 bandpass_11 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.09868e-09
+ i_width=7.55219e-10
Xbandpass_12 preamplifier_0 bandpass_12 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.19132e-09
+ i_width=7.77664e-10
Xbandpass_13 preamplifier_0 bandpass_13 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.28674e-09
+ i_width=8.00779e-10
Xbandpass_14 preamplifier_0 bandpass_14 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.38504e-09
+ i_width=8.24586e-10
Xbandpass_15 preamplifier_0 bandpass_15 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.48629e-09
+ i_width=8.49104e-10
Xbandpass_16 preamplifier_0 bandpass_16 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.5906e-09
+ i_width=8.74355e-10
Xbandpass_17 preamplifier_0 bandpass_17 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.69804e-09
+ i_width=9.00362e-10
Xbandpass_18 preamplifier_0 bandpass_18 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.80872e-09
+ i_width=9.27147e-10
Xbandpass_19 preamplifier_0 bandpass_19 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.92273e-09
+ i_width=9.54734e-10
Xbandpass_20 preamplifier_0 bandpass_20 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.04018e-09
+ i_width=9.83146e-10
Xbandpass_21 preamplifier_0 bandpass_21 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.16117e-09
+ i_width=1.01241e-09
Xbandpass_22 preamplifier_0 bandpass_22 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.2858e-09
+ i_width=1.04255e-09
Xbandpass_23 preamplifier_0 bandpass_23 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.4142e-09
+ i_width=1.07359e-09
Xbandpass_24 preamplifier_0 bandpass_24 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.54647e-09
+ i_width=1.10556e-09
Xbandpass_25 preamplifier_0 bandpass_25 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.68274e-09
+ i_width=1.13849e-09
Xbandpass_26 preamplifier_0 bandpass_26 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.82312e-09
+ i_width=1.17241e-09
Xbandpass_27 preamplifier_0 bandpass_27 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.96774e-09
+ i_width=1.20735e-09
Xbandpass_28 preamplifier_0 bandpass_28 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.11673e-09
+ i_width=1.24333e-09
Xbandpass_29 preamplifier_0 bandpass_29 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.27023e-09
+ i_width=1.28039e-09
Xbandpass_30 preamplifier_0 bandpass_30 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.42837e-09
+ i_width=1.31857e-09
Xbandpass_31 preamplifier_0 bandpass_31 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.59129e-09
+ i_width=1.35789e-09
Xbandpass_32 preamplifier_0 bandpass_32 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.75913e-09
+ i_width=1.3984e-09
Xbandpass_33 preamplifier_0 bandpass_33 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.93206e-09
+ i_width=1.44012e-09
Xbandpass_34 preamplifier_0 bandpass_34 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.11022e-09
+ i_width=1.4831e-09
Xbandpass_35 preamplifier_0 bandpass_35 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.29377e-09
+ i_width=1.52737e-09
Xbandpass_36 preamplifier_0 bandpass_36 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.48288e-09
+ i_width=1.57298e-09
Xbandpass_37 preamplifier_0 bandpass_37 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.67772e-09
+ i_width=1.61996e-09
Xbandpass_38 preamplifier_0 bandpass_38 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.87846e-09
+ i_width=1.66836e-09
Xbandpass_39 preamplifier_0 bandpass_39 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.08528e-09
+ i_width=1.71823e-09
Xbandpass_40 preamplifier_0 bandpass_40 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.29837e-09
+ i_width=1.76959e-09
Xbandpass_41 preamplifier_0 bandpass_41 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.51792e-09
+ i_width=1.82252e-09
Xbandpass_42 preamplifier_0 bandpass_42 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.74413e-09
+ i_width=1.87704e-09
Xbandpass_43 preamplifier_0 bandpass_43 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.97721e-09
+ i_width=1.93321e-09
Xbandpass_44 preamplifier_0 bandpass_44 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.21735e-09
+ i_width=1.99108e-09
Xbandpass_45 preamplifier_0 bandpass_45 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.46478e-09
+ i_width=2.0507e-09
Xbandpass_46 preamplifier_0 bandpass_46 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.71973e-09
+ i_width=2.11214e-09
Xbandpass_47 preamplifier_0 bandpass_47 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.98241e-09
+ i_width=2.17543e-09
Xbandpass_48 preamplifier_0 bandpass_48 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.25308e-09
+ i_width=2.24065e-09
Xbandpass_49 preamplifier_0 bandpass_49 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.53197e-09
+ i_width=2.30784e-09
Xbandpass_50 preamplifier_0 bandpass_50 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.81933e-09
+ i_width=2.37708e-09
Xbandpass_51 preamplifier_0 bandpass_51 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.01154e-08
+ i_width=2.44842e-09
Xbandpass_52 preamplifier_0 bandpass_52 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.04205e-08
+ i_width=2.52192e-09
Xbandpass_53 preamplifier_0 bandpass_53 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.07349e-08
+ i_width=2.59767e-09
Xbandpass_54 preamplifier_0 bandpass_54 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.10589e-08
+ i_width=2.67572e-09
Xbandpass_55 preamplifier_0 bandpass_55 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.13927e-08
+ i_width=2.75615e-09
Xbandpass_56 preamplifier_0 bandpass_56 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.17366e-08
+ i_width=2.83904e-09
Xbandpass_57 preamplifier_0 bandpass_57 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.20911e-08
+ i_width=2.92445e-09
Xbandpass_58 preamplifier_0 bandpass_58 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.24563e-08
+ i_width=3.01246e-09
Xbandpass_59 preamplifier_0 bandpass_59 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.28327e-08
+ i_width=3.10317e-09
Xbandpass_60 preamplifier_0 bandpass_60 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.32205e-08
+ i_width=3.19665e-09
Xbandpass_61 preamplifier_0 bandpass_61 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.36201e-08
+ i_width=3.29298e-09
Xbandpass_62 preamplifier_0 bandpass_62 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.40318e-08
+ i_width=3.39227e-09
Xbandpass_63 preamplifier_0 bandpass_63 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.44562e-08
+ i_width=3.49459e-09
Xbandpass_64 preamplifier_0 bandpass_64 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.48934e-08
+ i_width=3.60005e-09
Xbandpass_65 preamplifier_0 bandpass_65 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.53439e-08
+ i_width=3.70875e-09
Xbandpass_66 preamplifier_0 bandpass_66 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.58082e-08
+ i_width=3.82078e-09
Xbandpass_67 preamplifier_0 bandpass_67 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.62867e-08
+ i_width=3.93625e-09
Xbandpass_68 preamplifier_0 bandpass_68 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.67797e-08
+ i_width=4.05527e-09
Xbandpass_69 preamplifier_0 bandpass_69 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.72877e-08
+ i_width=4.17795e-09
Xbandpass_70 preamplifier_0 bandpass_70 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.78113e-08
+ i_width=4.3044e-09
Xbandpass_71 preamplifier_0 bandpass_71 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.83508e-08
+ i_width=4.43475e-09
Xbandpass_72 preamplifier_0 bandpass_72 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.89068e-08
+ i_width=4.56913e-09
Xbandpass_73 preamplifier_0 bandpass_73 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.94797e-08
+ i_width=4.70765e-09
Xbandpass_74 preamplifier_0 bandpass_74 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.00702e-08
+ i_width=4.85045e-09
Xbandpass_75 preamplifier_0 bandpass_75 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.06786e-08
+ i_width=4.99767e-09
Xbandpass_76 preamplifier_0 bandpass_76 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.13057e-08
+ i_width=5.14945e-09
Xbandpass_77 preamplifier_0 bandpass_77 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.19519e-08
+ i_width=5.30593e-09
Xbandpass_78 preamplifier_0 bandpass_78 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.26178e-08
+ i_width=5.46727e-09
Xbandpass_79 preamplifier_0 bandpass_79 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.33041e-08
+ i_width=5.63362e-09
Xbandpass_80 preamplifier_0 bandpass_80 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.40113e-08
+ i_width=5.80513e-09
Xbandpass_81 preamplifier_0 bandpass_81 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.47402e-08
+ i_width=5.98197e-09
Xbandpass_82 preamplifier_0 bandpass_82 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.54913e-08
+ i_width=6.1643e-09
Xbandpass_83 preamplifier_0 bandpass_83 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.62655e-08
+ i_width=6.35231e-09
Xbandpass_84 preamplifier_0 bandpass_84 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.70633e-08
+ i_width=6.54615e-09
Xbandpass_85 preamplifier_0 bandpass_85 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.78855e-08
+ i_width=6.74603e-09
Xbandpass_86 preamplifier_0 bandpass_86 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.87329e-08
+ i_width=6.95213e-09
Xbandpass_87 preamplifier_0 bandpass_87 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=2.96062e-08
+ i_width=7.16464e-09
Xbandpass_88 preamplifier_0 bandpass_88 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.05063e-08
+ i_width=7.38378e-09
Xbandpass_89 preamplifier_0 bandpass_89 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.14339e-08
+ i_width=7.60974e-09
Xbandpass_90 preamplifier_0 bandpass_90 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.239e-08
+ i_width=7.84275e-09
Xbandpass_91 preamplifier_0 bandpass_91 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.33753e-08
+ i_width=8.08302e-09
Xbandpass_92 preamplifier_0 bandpass_92 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.43908e-08
+ i_width=8.33079e-09
Xbandpass_93 preamplifier_0 bandpass_93 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.54375e-08
+ i_width=8.5863e-09
Xbandpass_94 preamplifier_0 bandpass_94 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.6516e-08
+ i_width=8.84978e-09
Xbandpass_95 preamplifier_0 bandpass_95 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.76275e-08
+ i_width=9.1215e-09
Xbandpass_96 preamplifier_0 bandpass_96 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.87728e-08
+ i_width=9.40171e-09
Xbandpass_97 preamplifier_0 bandpass_97 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=3.99531e-08
+ i_width=9.69068e-09
Xbandpass_98 preamplifier_0 bandpass_98 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.11694e-08
+ i_width=9.98869e-09
Xbandpass_99 preamplifier_0 bandpass_99 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.24228e-08
+ i_width=1.0296e-08
Xbandpass_100 preamplifier_0 bandpass_100 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.37143e-08
+ i_width=1.0613e-08
Xbandpass_101 preamplifier_0 bandpass_101 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.50453e-08
+ i_width=1.09399e-08
Xbandpass_102 preamplifier_0 bandpass_102 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.64168e-08
+ i_width=1.1277e-08
Xbandpass_103 preamplifier_0 bandpass_103 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.78302e-08
+ i_width=1.16247e-08
Xbandpass_104 preamplifier_0 bandpass_104 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=4.92867e-08
+ i_width=1.19833e-08
Xbandpass_105 preamplifier_0 bandpass_105 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.07876e-08
+ i_width=1.23531e-08
Xbandpass_106 preamplifier_0 bandpass_106 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.23342e-08
+ i_width=1.27346e-08
Xbandpass_107 preamplifier_0 bandpass_107 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.3928e-08
+ i_width=1.3128e-08
Xbandpass_108 preamplifier_0 bandpass_108 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.55704e-08
+ i_width=1.35338e-08
Xbandpass_109 preamplifier_0 bandpass_109 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.72628e-08
+ i_width=1.39524e-08
Xbandpass_110 preamplifier_0 bandpass_110 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=5.90069e-08
+ i_width=1.43842e-08
Xbandpass_111 preamplifier_0 bandpass_111 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.08041e-08
+ i_width=1.48295e-08
Xbandpass_112 preamplifier_0 bandpass_112 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.26561e-08
+ i_width=1.52889e-08
Xbandpass_113 preamplifier_0 bandpass_113 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.45645e-08
+ i_width=1.57627e-08
Xbandpass_114 preamplifier_0 bandpass_114 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.65312e-08
+ i_width=1.62514e-08
Xbandpass_115 preamplifier_0 bandpass_115 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=6.85578e-08
+ i_width=1.67556e-08
Xbandpass_116 preamplifier_0 bandpass_116 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.06462e-08
+ i_width=1.72757e-08
Xbandpass_117 preamplifier_0 bandpass_117 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.27982e-08
+ i_width=1.78122e-08
Xbandpass_118 preamplifier_0 bandpass_118 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.50159e-08
+ i_width=1.83656e-08
Xbandpass_119 preamplifier_0 bandpass_119 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.73011e-08
+ i_width=1.89365e-08
Xbandpass_120 preamplifier_0 bandpass_120 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=7.96561e-08
+ i_width=1.95255e-08
Xbandpass_121 preamplifier_0 bandpass_121 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.20828e-08
+ i_width=2.01331e-08
Xbandpass_122 preamplifier_0 bandpass_122 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.45835e-08
+ i_width=2.076e-08
Xbandpass_123 preamplifier_0 bandpass_123 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.71605e-08
+ i_width=2.14066e-08
Xbandpass_124 preamplifier_0 bandpass_124 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=8.98161e-08
+ i_width=2.20738e-08
Xbandpass_125 preamplifier_0 bandpass_125 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.25526e-08
+ i_width=2.27621e-08
Xbandpass_126 preamplifier_0 bandpass_126 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.53726e-08
+ i_width=2.34723e-08
Xbandpass_127 preamplifier_0 bandpass_127 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=9.82785e-08
+ i_width=2.4205e-08
Xbandpass_128 preamplifier_0 bandpass_128 vdd_bandpass vbias_bandpass ref channel_bandpass i_centre=1.01273e-07
+ i_width=2.4961e-08

* compressor
Vdd_compressor vdd_compressor 0 2.5
Vbias_compressor vbias_compressor 0 2.5
Xcompressor_shared compressor_bias vbias_compressor shared_compressor i_bias=2e-08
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
Xcompressor_6 bandpass_6 compressor_6_p compressor_6_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_7 bandpass_7 compressor_7_p compressor_7_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_8 bandpass_8 compressor_8_p compressor_8_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_9 bandpass_9 compressor_9_p compressor_9_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_10 bandpass_10 compressor_10_p compressor_10_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_11 bandpass_11 compressor_11_p compressor_11_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_12 bandpass_12 compressor_12_p compressor_12_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_13 bandpass_13 compressor_13_p compressor_13_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_14 bandpass_14 compressor_14_p compressor_14_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_15 bandpass_15 compressor_15_p compressor_15_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_16 bandpass_16 compressor_16_p compressor_16_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_17 bandpass_17 compressor_17_p compressor_17_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_18 bandpass_18 compressor_18_p compressor_18_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_19 bandpass_19 compressor_19_p compressor_19_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_20 bandpass_20 compressor_20_p compressor_20_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_21 bandpass_21 compressor_21_p compressor_21_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_22 bandpass_22 compressor_22_p compressor_22_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_23 bandpass_23 compressor_23_p compressor_23_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_24 bandpass_24 compressor_24_p compressor_24_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_25 bandpass_25 compressor_25_p compressor_25_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_26 bandpass_26 compressor_26_p compressor_26_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_27 bandpass_27 compressor_27_p compressor_27_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_28 bandpass_28 compressor_28_p compressor_28_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_29 bandpass_29 compressor_29_p compressor_29_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_30 bandpass_30 compressor_30_p compressor_30_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_31 bandpass_31 compressor_31_p compressor_31_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_32 bandpass_32 compressor_32_p compressor_32_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_33 bandpass_33 compressor_33_p compressor_33_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_34 bandpass_34 compressor_34_p compressor_34_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_35 bandpass_35 compressor_35_p compressor_35_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_36 bandpass_36 compressor_36_p compressor_36_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_37 bandpass_37 compressor_37_p compressor_37_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_38 bandpass_38 compressor_38_p compressor_38_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_39 bandpass_39 compressor_39_p compressor_39_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_40 bandpass_40 compressor_40_p compressor_40_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_41 bandpass_41 compressor_41_p compressor_41_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_42 bandpass_42 compressor_42_p compressor_42_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_43 bandpass_43 compressor_43_p compressor_43_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_44 bandpass_44 compressor_44_p compressor_44_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_45 bandpass_45 compressor_45_p compressor_45_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_46 bandpass_46 compressor_46_p compressor_46_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_47 bandpass_47 compressor_47_p compressor_47_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_48 bandpass_48 compressor_48_p compressor_48_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_49 bandpass_49 compressor_49_p compressor_49_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_50 bandpass_50 compressor_50_p compressor_50_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_51 bandpass_51 compressor_51_p compressor_51_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_52 bandpass_52 compressor_52_p compressor_52_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_53 bandpass_53 compressor_53_p compressor_53_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_54 bandpass_54 compressor_54_p compressor_54_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_55 bandpass_55 compressor_55_p compressor_55_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_56 bandpass_56 compressor_56_p compressor_56_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_57 bandpass_57 compressor_57_p compressor_57_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_58 bandpass_58 compressor_58_p compressor_58_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_59 bandpass_59 compressor_59_p compressor_59_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_60 bandpass_60 compressor_60_p compressor_60_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_61 bandpass_61 compressor_61_p compressor_61_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_62 bandpass_62 compressor_62_p compressor_62_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_63 bandpass_63 compressor_63_p compressor_63_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_64 bandpass_64 compressor_64_p compressor_64_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_65 bandpass_65 compressor_65_p compressor_65_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_66 bandpass_66 compressor_66_p compressor_66_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_67 bandpass_67 compressor_67_p compressor_67_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_68 bandpass_68 compressor_68_p compressor_68_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_69 bandpass_69 compressor_69_p compressor_69_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_70 bandpass_70 compressor_70_p compressor_70_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_71 bandpass_71 compressor_71_p compressor_71_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_72 bandpass_72 compressor_72_p compressor_72_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_73 bandpass_73 compressor_73_p compressor_73_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_74 bandpass_74 compressor_74_p compressor_74_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_75 bandpass_75 compressor_75_p compressor_75_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_76 bandpass_76 compressor_76_p compressor_76_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_77 bandpass_77 compressor_77_p compressor_77_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_78 bandpass_78 compressor_78_p compressor_78_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_79 bandpass_79 compressor_79_p compressor_79_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_80 bandpass_80 compressor_80_p compressor_80_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_81 bandpass_81 compressor_81_p compressor_81_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_82 bandpass_82 compressor_82_p compressor_82_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_83 bandpass_83 compressor_83_p compressor_83_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_84 bandpass_84 compressor_84_p compressor_84_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_85 bandpass_85 compressor_85_p compressor_85_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_86 bandpass_86 compressor_86_p compressor_86_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_87 bandpass_87 compressor_87_p compressor_87_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_88 bandpass_88 compressor_88_p compressor_88_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_89 bandpass_89 compressor_89_p compressor_89_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_90 bandpass_90 compressor_90_p compressor_90_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_91 bandpass_91 compressor_91_p compressor_91_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_92 bandpass_92 compressor_92_p compressor_92_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_93 bandpass_93 compressor_93_p compressor_93_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_94 bandpass_94 compressor_94_p compressor_94_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_95 bandpass_95 compressor_95_p compressor_95_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_96 bandpass_96 compressor_96_p compressor_96_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_97 bandpass_97 compressor_97_p compressor_97_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_98 bandpass_98 compressor_98_p compressor_98_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_99 bandpass_99 compressor_99_p compressor_99_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_100 bandpass_100 compressor_100_p compressor_100_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_101 bandpass_101 compressor_101_p compressor_101_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_102 bandpass_102 compressor_102_p compressor_102_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_103 bandpass_103 compressor_103_p compressor_103_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_104 bandpass_104 compressor_104_p compressor_104_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_105 bandpass_105 compressor_105_p compressor_105_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_106 bandpass_106 compressor_106_p compressor_106_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_107 bandpass_107 compressor_107_p compressor_107_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_108 bandpass_108 compressor_108_p compressor_108_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_109 bandpass_109 compressor_109_p compressor_109_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_110 bandpass_110 compressor_110_p compressor_110_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_111 bandpass_111 compressor_111_p compressor_111_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_112 bandpass_112 compressor_112_p compressor_112_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_113 bandpass_113 compressor_113_p compressor_113_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_114 bandpass_114 compressor_114_p compressor_114_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_115 bandpass_115 compressor_115_p compressor_115_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_116 bandpass_116 compressor_116_p compressor_116_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_117 bandpass_117 compressor_117_p compressor_117_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_118 bandpass_118 compressor_118_p compressor_118_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_119 bandpass_119 compressor_119_p compressor_119_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_120 bandpass_120 compressor_120_p compressor_120_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_121 bandpass_121 compressor_121_p compressor_121_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_122 bandpass_122 compressor_122_p compressor_122_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_123 bandpass_123 compressor_123_p compressor_123_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_124 bandpass_124 compressor_124_p compressor_124_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_125 bandpass_125 compressor_125_p compressor_125_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_126 bandpass_126 compressor_126_p compressor_126_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_127 bandpass_127 compressor_127_p compressor_127_n compressor_bias vdd_compressor ref cascode_p
+ channel_compressor
Xcompressor_128 bandpass_128 compressor_128_p compressor_128_n compressor_bias vdd_compressor ref cascode_p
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
Xinhibition_5 compressor_5_p compressor_5_n compressor_6_p compressor_6_n from_inhibition_5 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_5 from_inhibition_5 inhibition_5 0
Xinhibition_6 compressor_6_p compressor_6_n compressor_7_p compressor_7_n from_inhibition_6 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_6 from_inhibition_6 inhibition_6 0
Xinhibition_7 compressor_7_p compressor_7_n compressor_8_p compressor_8_n from_inhibition_7 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_7 from_inhibition_7 inhibition_7 0
Xinhibition_8 compressor_8_p compressor_8_n compressor_9_p compressor_9_n from_inhibition_8 vdd_inhibition cascode_n
+ cascode_p channel_inhibition
Vout_inhibition_8 from_inhibition_8 inhibition_8 0
Xinhibition_9 compressor_9_p compressor_9_n compressor_10_p compressor_10_n from_inhibition_9 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_9 from_inhibition_9 inhibition_9 0
Xinhibition_10 compressor_10_p compressor_10_n compressor_11_p compressor_11_n from_inhibition_10 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_10 from_inhibition_10 inhibition_10 0
Xinhibition_11 compressor_11_p compressor_11_n compressor_12_p compressor_12_n from_inhibition_11 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_11 from_inhibition_11 inhibition_11 0
Xinhibition_12 compressor_12_p compressor_12_n compressor_13_p compressor_13_n from_inhibition_12 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_12 from_inhibition_12 inhibition_12 0
Xinhibition_13 compressor_13_p compressor_13_n compressor_14_p compressor_14_n from_inhibition_13 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_13 from_inhibition_13 inhibition_13 0
Xinhibition_14 compressor_14_p compressor_14_n compressor_15_p compressor_15_n from_inhibition_14 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_14 from_inhibition_14 inhibition_14 0
Xinhibition_15 compressor_15_p compressor_15_n compressor_16_p compressor_16_n from_inhibition_15 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_15 from_inhibition_15 inhibition_15 0
Xinhibition_16 compressor_16_p compressor_16_n compressor_17_p compressor_17_n from_inhibition_16 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_16 from_inhibition_16 inhibition_16 0
Xinhibition_17 compressor_17_p compressor_17_n compressor_18_p compressor_18_n from_inhibition_17 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_17 from_inhibition_17 inhibition_17 0
Xinhibition_18 compressor_18_p compressor_18_n compressor_19_p compressor_19_n from_inhibition_18 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_18 from_inhibition_18 inhibition_18 0
Xinhibition_19 compressor_19_p compressor_19_n compressor_20_p compressor_20_n from_inhibition_19 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_19 from_inhibition_19 inhibition_19 0
Xinhibition_20 compressor_20_p compressor_20_n compressor_21_p compressor_21_n from_inhibition_20 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_20 from_inhibition_20 inhibition_20 0
Xinhibition_21 compressor_21_p compressor_21_n compressor_22_p compressor_22_n from_inhibition_21 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_21 from_inhibition_21 inhibition_21 0
Xinhibition_22 compressor_22_p compressor_22_n compressor_23_p compressor_23_n from_inhibition_22 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_22 from_inhibition_22 inhibition_22 0
Xinhibition_23 compressor_23_p compressor_23_n compressor_24_p compressor_24_n from_inhibition_23 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_23 from_inhibition_23 inhibition_23 0
Xinhibition_24 compressor_24_p compressor_24_n compressor_25_p compressor_25_n from_inhibition_24 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_24 from_inhibition_24 inhibition_24 0
Xinhibition_25 compressor_25_p compressor_25_n compressor_26_p compressor_26_n from_inhibition_25 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_25 from_inhibition_25 inhibition_25 0
Xinhibition_26 compressor_26_p compressor_26_n compressor_27_p compressor_27_n from_inhibition_26 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_26 from_inhibition_26 inhibition_26 0
Xinhibition_27 compressor_27_p compressor_27_n compressor_28_p compressor_28_n from_inhibition_27 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_27 from_inhibition_27 inhibition_27 0
Xinhibition_28 compressor_28_p compressor_28_n compressor_29_p compressor_29_n from_inhibition_28 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_28 from_inhibition_28 inhibition_28 0
Xinhibition_29 compressor_29_p compressor_29_n compressor_30_p compressor_30_n from_inhibition_29 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_29 from_inhibition_29 inhibition_29 0
Xinhibition_30 compressor_30_p compressor_30_n compressor_31_p compressor_31_n from_inhibition_30 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_30 from_inhibition_30 inhibition_30 0
Xinhibition_31 compressor_31_p compressor_31_n compressor_32_p compressor_32_n from_inhibition_31 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_31 from_inhibition_31 inhibition_31 0
Xinhibition_32 compressor_32_p compressor_32_n compressor_33_p compressor_33_n from_inhibition_32 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_32 from_inhibition_32 inhibition_32 0
Xinhibition_33 compressor_33_p compressor_33_n compressor_34_p compressor_34_n from_inhibition_33 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_33 from_inhibition_33 inhibition_33 0
Xinhibition_34 compressor_34_p compressor_34_n compressor_35_p compressor_35_n from_inhibition_34 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_34 from_inhibition_34 inhibition_34 0
Xinhibition_35 compressor_35_p compressor_35_n compressor_36_p compressor_36_n from_inhibition_35 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_35 from_inhibition_35 inhibition_35 0
Xinhibition_36 compressor_36_p compressor_36_n compressor_37_p compressor_37_n from_inhibition_36 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_36 from_inhibition_36 inhibition_36 0
Xinhibition_37 compressor_37_p compressor_37_n compressor_38_p compressor_38_n from_inhibition_37 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_37 from_inhibition_37 inhibition_37 0
Xinhibition_38 compressor_38_p compressor_38_n compressor_39_p compressor_39_n from_inhibition_38 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_38 from_inhibition_38 inhibition_38 0
Xinhibition_39 compressor_39_p compressor_39_n compressor_40_p compressor_40_n from_inhibition_39 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_39 from_inhibition_39 inhibition_39 0
Xinhibition_40 compressor_40_p compressor_40_n compressor_41_p compressor_41_n from_inhibition_40 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_40 from_inhibition_40 inhibition_40 0
Xinhibition_41 compressor_41_p compressor_41_n compressor_42_p compressor_42_n from_inhibition_41 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_41 from_inhibition_41 inhibition_41 0
Xinhibition_42 compressor_42_p compressor_42_n compressor_43_p compressor_43_n from_inhibition_42 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_42 from_inhibition_42 inhibition_42 0
Xinhibition_43 compressor_43_p compressor_43_n compressor_44_p compressor_44_n from_inhibition_43 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_43 from_inhibition_43 inhibition_43 0
Xinhibition_44 compressor_44_p compressor_44_n compressor_45_p compressor_45_n from_inhibition_44 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_44 from_inhibition_44 inhibition_44 0
Xinhibition_45 compressor_45_p compressor_45_n compressor_46_p compressor_46_n from_inhibition_45 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_45 from_inhibition_45 inhibition_45 0
Xinhibition_46 compressor_46_p compressor_46_n compressor_47_p compressor_47_n from_inhibition_46 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_46 from_inhibition_46 inhibition_46 0
Xinhibition_47 compressor_47_p compressor_47_n compressor_48_p compressor_48_n from_inhibition_47 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_47 from_inhibition_47 inhibition_47 0
Xinhibition_48 compressor_48_p compressor_48_n compressor_49_p compressor_49_n from_inhibition_48 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_48 from_inhibition_48 inhibition_48 0
Xinhibition_49 compressor_49_p compressor_49_n compressor_50_p compressor_50_n from_inhibition_49 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_49 from_inhibition_49 inhibition_49 0
Xinhibition_50 compressor_50_p compressor_50_n compressor_51_p compressor_51_n from_inhibition_50 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_50 from_inhibition_50 inhibition_50 0
Xinhibition_51 compressor_51_p compressor_51_n compressor_52_p compressor_52_n from_inhibition_51 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_51 from_inhibition_51 inhibition_51 0
Xinhibition_52 compressor_52_p compressor_52_n compressor_53_p compressor_53_n from_inhibition_52 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_52 from_inhibition_52 inhibition_52 0
Xinhibition_53 compressor_53_p compressor_53_n compressor_54_p compressor_54_n from_inhibition_53 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_53 from_inhibition_53 inhibition_53 0
Xinhibition_54 compressor_54_p compressor_54_n compressor_55_p compressor_55_n from_inhibition_54 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_54 from_inhibition_54 inhibition_54 0
Xinhibition_55 compressor_55_p compressor_55_n compressor_56_p compressor_56_n from_inhibition_55 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_55 from_inhibition_55 inhibition_55 0
Xinhibition_56 compressor_56_p compressor_56_n compressor_57_p compressor_57_n from_inhibition_56 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_56 from_inhibition_56 inhibition_56 0
Xinhibition_57 compressor_57_p compressor_57_n compressor_58_p compressor_58_n from_inhibition_57 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_57 from_inhibition_57 inhibition_57 0
Xinhibition_58 compressor_58_p compressor_58_n compressor_59_p compressor_59_n from_inhibition_58 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_58 from_inhibition_58 inhibition_58 0
Xinhibition_59 compressor_59_p compressor_59_n compressor_60_p compressor_60_n from_inhibition_59 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_59 from_inhibition_59 inhibition_59 0
Xinhibition_60 compressor_60_p compressor_60_n compressor_61_p compressor_61_n from_inhibition_60 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_60 from_inhibition_60 inhibition_60 0
Xinhibition_61 compressor_61_p compressor_61_n compressor_62_p compressor_62_n from_inhibition_61 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_61 from_inhibition_61 inhibition_61 0
Xinhibition_62 compressor_62_p compressor_62_n compressor_63_p compressor_63_n from_inhibition_62 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_62 from_inhibition_62 inhibition_62 0
Xinhibition_63 compressor_63_p compressor_63_n compressor_64_p compressor_64_n from_inhibition_63 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_63 from_inhibition_63 inhibition_63 0
Xinhibition_64 compressor_64_p compressor_64_n compressor_65_p compressor_65_n from_inhibition_64 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_64 from_inhibition_64 inhibition_64 0
Xinhibition_65 compressor_65_p compressor_65_n compressor_66_p compressor_66_n from_inhibition_65 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_65 from_inhibition_65 inhibition_65 0
Xinhibition_66 compressor_66_p compressor_66_n compressor_67_p compressor_67_n from_inhibition_66 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_66 from_inhibition_66 inhibition_66 0
Xinhibition_67 compressor_67_p compressor_67_n compressor_68_p compressor_68_n from_inhibition_67 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_67 from_inhibition_67 inhibition_67 0
Xinhibition_68 compressor_68_p compressor_68_n compressor_69_p compressor_69_n from_inhibition_68 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_68 from_inhibition_68 inhibition_68 0
Xinhibition_69 compressor_69_p compressor_69_n compressor_70_p compressor_70_n from_inhibition_69 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_69 from_inhibition_69 inhibition_69 0
Xinhibition_70 compressor_70_p compressor_70_n compressor_71_p compressor_71_n from_inhibition_70 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_70 from_inhibition_70 inhibition_70 0
Xinhibition_71 compressor_71_p compressor_71_n compressor_72_p compressor_72_n from_inhibition_71 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_71 from_inhibition_71 inhibition_71 0
Xinhibition_72 compressor_72_p compressor_72_n compressor_73_p compressor_73_n from_inhibition_72 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_72 from_inhibition_72 inhibition_72 0
Xinhibition_73 compressor_73_p compressor_73_n compressor_74_p compressor_74_n from_inhibition_73 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_73 from_inhibition_73 inhibition_73 0
Xinhibition_74 compressor_74_p compressor_74_n compressor_75_p compressor_75_n from_inhibition_74 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_74 from_inhibition_74 inhibition_74 0
Xinhibition_75 compressor_75_p compressor_75_n compressor_76_p compressor_76_n from_inhibition_75 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_75 from_inhibition_75 inhibition_75 0
Xinhibition_76 compressor_76_p compressor_76_n compressor_77_p compressor_77_n from_inhibition_76 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_76 from_inhibition_76 inhibition_76 0
Xinhibition_77 compressor_77_p compressor_77_n compressor_78_p compressor_78_n from_inhibition_77 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_77 from_inhibition_77 inhibition_77 0
Xinhibition_78 compressor_78_p compressor_78_n compressor_79_p compressor_79_n from_inhibition_78 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_78 from_inhibition_78 inhibition_78 0
Xinhibition_79 compressor_79_p compressor_79_n compressor_80_p compressor_80_n from_inhibition_79 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_79 from_inhibition_79 inhibition_79 0
Xinhibition_80 compressor_80_p compressor_80_n compressor_81_p compressor_81_n from_inhibition_80 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_80 from_inhibition_80 inhibition_80 0
Xinhibition_81 compressor_81_p compressor_81_n compressor_82_p compressor_82_n from_inhibition_81 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_81 from_inhibition_81 inhibition_81 0
Xinhibition_82 compressor_82_p compressor_82_n compressor_83_p compressor_83_n from_inhibition_82 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_82 from_inhibition_82 inhibition_82 0
Xinhibition_83 compressor_83_p compressor_83_n compressor_84_p compressor_84_n from_inhibition_83 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_83 from_inhibition_83 inhibition_83 0
Xinhibition_84 compressor_84_p compressor_84_n compressor_85_p compressor_85_n from_inhibition_84 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_84 from_inhibition_84 inhibition_84 0
Xinhibition_85 compressor_85_p compressor_85_n compressor_86_p compressor_86_n from_inhibition_85 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_85 from_inhibition_85 inhibition_85 0
Xinhibition_86 compressor_86_p compressor_86_n compressor_87_p compressor_87_n from_inhibition_86 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_86 from_inhibition_86 inhibition_86 0
Xinhibition_87 compressor_87_p compressor_87_n compressor_88_p compressor_88_n from_inhibition_87 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_87 from_inhibition_87 inhibition_87 0
Xinhibition_88 compressor_88_p compressor_88_n compressor_89_p compressor_89_n from_inhibition_88 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_88 from_inhibition_88 inhibition_88 0
Xinhibition_89 compressor_89_p compressor_89_n compressor_90_p compressor_90_n from_inhibition_89 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_89 from_inhibition_89 inhibition_89 0
Xinhibition_90 compressor_90_p compressor_90_n compressor_91_p compressor_91_n from_inhibition_90 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_90 from_inhibition_90 inhibition_90 0
Xinhibition_91 compressor_91_p compressor_91_n compressor_92_p compressor_92_n from_inhibition_91 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_91 from_inhibition_91 inhibition_91 0
Xinhibition_92 compressor_92_p compressor_92_n compressor_93_p compressor_93_n from_inhibition_92 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_92 from_inhibition_92 inhibition_92 0
Xinhibition_93 compressor_93_p compressor_93_n compressor_94_p compressor_94_n from_inhibition_93 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_93 from_inhibition_93 inhibition_93 0
Xinhibition_94 compressor_94_p compressor_94_n compressor_95_p compressor_95_n from_inhibition_94 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_94 from_inhibition_94 inhibition_94 0
Xinhibition_95 compressor_95_p compressor_95_n compressor_96_p compressor_96_n from_inhibition_95 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_95 from_inhibition_95 inhibition_95 0
Xinhibition_96 compressor_96_p compressor_96_n compressor_97_p compressor_97_n from_inhibition_96 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_96 from_inhibition_96 inhibition_96 0
Xinhibition_97 compressor_97_p compressor_97_n compressor_98_p compressor_98_n from_inhibition_97 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_97 from_inhibition_97 inhibition_97 0
Xinhibition_98 compressor_98_p compressor_98_n compressor_99_p compressor_99_n from_inhibition_98 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_98 from_inhibition_98 inhibition_98 0
Xinhibition_99 compressor_99_p compressor_99_n compressor_100_p compressor_100_n from_inhibition_99 vdd_inhibition
+ cascode_n cascode_p channel_inhibition
Vout_inhibition_99 from_inhibition_99 inhibition_99 0
Xinhibition_100 compressor_100_p compressor_100_n compressor_101_p compressor_101_n from_inhibition_100
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_100 from_inhibition_100 inhibition_100 0
Xinhibition_101 compressor_101_p compressor_101_n compressor_102_p compressor_102_n from_inhibition_101
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_101 from_inhibition_101 inhibition_101 0
Xinhibition_102 compressor_102_p compressor_102_n compressor_103_p compressor_103_n from_inhibition_102
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_102 from_inhibition_102 inhibition_102 0
Xinhibition_103 compressor_103_p compressor_103_n compressor_104_p compressor_104_n from_inhibition_103
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_103 from_inhibition_103 inhibition_103 0
Xinhibition_104 compressor_104_p compressor_104_n compressor_105_p compressor_105_n from_inhibition_104
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_104 from_inhibition_104 inhibition_104 0
Xinhibition_105 compressor_105_p compressor_105_n compressor_106_p compressor_106_n from_inhibition_105
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_105 from_inhibition_105 inhibition_105 0
Xinhibition_106 compressor_106_p compressor_106_n compressor_107_p compressor_107_n from_inhibition_106
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_106 from_inhibition_106 inhibition_106 0
Xinhibition_107 compressor_107_p compressor_107_n compressor_108_p compressor_108_n from_inhibition_107
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_107 from_inhibition_107 inhibition_107 0
Xinhibition_108 compressor_108_p compressor_108_n compressor_109_p compressor_109_n from_inhibition_108
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_108 from_inhibition_108 inhibition_108 0
Xinhibition_109 compressor_109_p compressor_109_n compressor_110_p compressor_110_n from_inhibition_109
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_109 from_inhibition_109 inhibition_109 0
Xinhibition_110 compressor_110_p compressor_110_n compressor_111_p compressor_111_n from_inhibition_110
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_110 from_inhibition_110 inhibition_110 0
Xinhibition_111 compressor_111_p compressor_111_n compressor_112_p compressor_112_n from_inhibition_111
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_111 from_inhibition_111 inhibition_111 0
Xinhibition_112 compressor_112_p compressor_112_n compressor_113_p compressor_113_n from_inhibition_112
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_112 from_inhibition_112 inhibition_112 0
Xinhibition_113 compressor_113_p compressor_113_n compressor_114_p compressor_114_n from_inhibition_113
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_113 from_inhibition_113 inhibition_113 0
Xinhibition_114 compressor_114_p compressor_114_n compressor_115_p compressor_115_n from_inhibition_114
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_114 from_inhibition_114 inhibition_114 0
Xinhibition_115 compressor_115_p compressor_115_n compressor_116_p compressor_116_n from_inhibition_115
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_115 from_inhibition_115 inhibition_115 0
Xinhibition_116 compressor_116_p compressor_116_n compressor_117_p compressor_117_n from_inhibition_116
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_116 from_inhibition_116 inhibition_116 0
Xinhibition_117 compressor_117_p compressor_117_n compressor_118_p compressor_118_n from_inhibition_117
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_117 from_inhibition_117 inhibition_117 0
Xinhibition_118 compressor_118_p compressor_118_n compressor_119_p compressor_119_n from_inhibition_118
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_118 from_inhibition_118 inhibition_118 0
Xinhibition_119 compressor_119_p compressor_119_n compressor_120_p compressor_120_n from_inhibition_119
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_119 from_inhibition_119 inhibition_119 0
Xinhibition_120 compressor_120_p compressor_120_n compressor_121_p compressor_121_n from_inhibition_120
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_120 from_inhibition_120 inhibition_120 0
Xinhibition_121 compressor_121_p compressor_121_n compressor_122_p compressor_122_n from_inhibition_121
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_121 from_inhibition_121 inhibition_121 0
Xinhibition_122 compressor_122_p compressor_122_n compressor_123_p compressor_123_n from_inhibition_122
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_122 from_inhibition_122 inhibition_122 0
Xinhibition_123 compressor_123_p compressor_123_n compressor_124_p compressor_124_n from_inhibition_123
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_123 from_inhibition_123 inhibition_123 0
Xinhibition_124 compressor_124_p compressor_124_n compressor_125_p compressor_125_n from_inhibition_124
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_124 from_inhibition_124 inhibition_124 0
Xinhibition_125 compressor_125_p compressor_125_n compressor_126_p compressor_126_n from_inhibition_125
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_125 from_inhibition_125 inhibition_125 0
Xinhibition_126 compressor_126_p compressor_126_n compressor_127_p compressor_127_n from_inhibition_126
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_126 from_inhibition_126 inhibition_126 0
Xinhibition_127 compressor_127_p compressor_127_n compressor_128_p compressor_128_n from_inhibition_127
+ vdd_inhibition cascode_n cascode_p channel_inhibition
Vout_inhibition_127 from_inhibition_127 inhibition_127 0

* rectifier
Vdd_rectifier vdd_rectifier 0 2.5
Vbias_rectifier vbias_rectifier 0 2.5
Xrectifier_shared rectifier_gate_n rectifier_gate_p rectifier_bias vbias_rectifier mid shared_rectifier
+ i_gate_n=1e-11 i_gate_p=1e-11 i_bias=2e-08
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
Xrectifier_5 inhibition_5 rectifier_5 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_6 inhibition_6 rectifier_6 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_7 inhibition_7 rectifier_7 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_8 inhibition_8 rectifier_8 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_9 inhibition_9 rectifier_9 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_10 inhibition_10 rectifier_10 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_11 inhibition_11 rectifier_11 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_12 inhibition_12 rectifier_12 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_13 inhibition_13 rectifier_13 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_14 inhibition_14 rectifier_14 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_15 inhibition_15 rectifier_15 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_16 inhibition_16 rectifier_16 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_17 inhibition_17 rectifier_17 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_18 inhibition_18 rectifier_18 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_19 inhibition_19 rectifier_19 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_20 inhibition_20 rectifier_20 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_21 inhibition_21 rectifier_21 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_22 inhibition_22 rectifier_22 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_23 inhibition_23 rectifier_23 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_24 inhibition_24 rectifier_24 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_25 inhibition_25 rectifier_25 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_26 inhibition_26 rectifier_26 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_27 inhibition_27 rectifier_27 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_28 inhibition_28 rectifier_28 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_29 inhibition_29 rectifier_29 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_30 inhibition_30 rectifier_30 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_31 inhibition_31 rectifier_31 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_32 inhibition_32 rectifier_32 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_33 inhibition_33 rectifier_33 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_34 inhibition_34 rectifier_34 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_35 inhibition_35 rectifier_35 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_36 inhibition_36 rectifier_36 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_37 inhibition_37 rectifier_37 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_38 inhibition_38 rectifier_38 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_39 inhibition_39 rectifier_39 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_40 inhibition_40 rectifier_40 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_41 inhibition_41 rectifier_41 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_42 inhibition_42 rectifier_42 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_43 inhibition_43 rectifier_43 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_44 inhibition_44 rectifier_44 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_45 inhibition_45 rectifier_45 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_46 inhibition_46 rectifier_46 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_47 inhibition_47 rectifier_47 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_48 inhibition_48 rectifier_48 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_49 inhibition_49 rectifier_49 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_50 inhibition_50 rectifier_50 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_51 inhibition_51 rectifier_51 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_52 inhibition_52 rectifier_52 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_53 inhibition_53 rectifier_53 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_54 inhibition_54 rectifier_54 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_55 inhibition_55 rectifier_55 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_56 inhibition_56 rectifier_56 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_57 inhibition_57 rectifier_57 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_58 inhibition_58 rectifier_58 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_59 inhibition_59 rectifier_59 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_60 inhibition_60 rectifier_60 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_61 inhibition_61 rectifier_61 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_62 inhibition_62 rectifier_62 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_63 inhibition_63 rectifier_63 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_64 inhibition_64 rectifier_64 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_65 inhibition_65 rectifier_65 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_66 inhibition_66 rectifier_66 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_67 inhibition_67 rectifier_67 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_68 inhibition_68 rectifier_68 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_69 inhibition_69 rectifier_69 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_70 inhibition_70 rectifier_70 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_71 inhibition_71 rectifier_71 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_72 inhibition_72 rectifier_72 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_73 inhibition_73 rectifier_73 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_74 inhibition_74 rectifier_74 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_75 inhibition_75 rectifier_75 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_76 inhibition_76 rectifier_76 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_77 inhibition_77 rectifier_77 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_78 inhibition_78 rectifier_78 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_79 inhibition_79 rectifier_79 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_80 inhibition_80 rectifier_80 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_81 inhibition_81 rectifier_81 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_82 inhibition_82 rectifier_82 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_83 inhibition_83 rectifier_83 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_84 inhibition_84 rectifier_84 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_85 inhibition_85 rectifier_85 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_86 inhibition_86 rectifier_86 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_87 inhibition_87 rectifier_87 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_88 inhibition_88 rectifier_88 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_89 inhibition_89 rectifier_89 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_90 inhibition_90 rectifier_90 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_91 inhibition_91 rectifier_91 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_92 inhibition_92 rectifier_92 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_93 inhibition_93 rectifier_93 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_94 inhibition_94 rectifier_94 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_95 inhibition_95 rectifier_95 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_96 inhibition_96 rectifier_96 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_97 inhibition_97 rectifier_97 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_98 inhibition_98 rectifier_98 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_99 inhibition_99 rectifier_99 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_100 inhibition_100 rectifier_100 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_101 inhibition_101 rectifier_101 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_102 inhibition_102 rectifier_102 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_103 inhibition_103 rectifier_103 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_104 inhibition_104 rectifier_104 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_105 inhibition_105 rectifier_105 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_106 inhibition_106 rectifier_106 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_107 inhibition_107 rectifier_107 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_108 inhibition_108 rectifier_108 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_109 inhibition_109 rectifier_109 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_110 inhibition_110 rectifier_110 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_111 inhibition_111 rectifier_111 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_112 inhibition_112 rectifier_112 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_113 inhibition_113 rectifier_113 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_114 inhibition_114 rectifier_114 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_115 inhibition_115 rectifier_115 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_116 inhibition_116 rectifier_116 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_117 inhibition_117 rectifier_117 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_118 inhibition_118 rectifier_118 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_119 inhibition_119 rectifier_119 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_120 inhibition_120 rectifier_120 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_121 inhibition_121 rectifier_121 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_122 inhibition_122 rectifier_122 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_123 inhibition_123 rectifier_123 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_124 inhibition_124 rectifier_124 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_125 inhibition_125 rectifier_125 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_126 inhibition_126 rectifier_126 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier
Xrectifier_127 inhibition_127 rectifier_127 rectifier_gate_n rectifier_gate_p rectifier_bias vdd_rectifier mid low
+ channel_rectifier

* smoother
Vdd_smoother vdd_smoother 0 2.5
Vbias_smoother vbias_smoother 0 2.5
Xsmoother_shared smoother_pull smoother_push vbias_smoother shared_smoother i_pull=3.65691e-11 i_push=3.56816e-11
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
Xsmoother_5 rectifier_5 from_smoother_5 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_5 from_smoother_5 ref 0
Xsmoother_6 rectifier_6 from_smoother_6 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_6 from_smoother_6 ref 0
Xsmoother_7 rectifier_7 from_smoother_7 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_7 from_smoother_7 ref 0
Xsmoother_8 rectifier_8 from_smoother_8 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_8 from_smoother_8 ref 0
Xsmoother_9 rectifier_9 from_smoother_9 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_9 from_smoother_9 ref 0
Xsmoother_10 rectifier_10 from_smoother_10 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_10 from_smoother_10 ref 0
Xsmoother_11 rectifier_11 from_smoother_11 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_11 from_smoother_11 ref 0
Xsmoother_12 rectifier_12 from_smoother_12 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_12 from_smoother_12 ref 0
Xsmoother_13 rectifier_13 from_smoother_13 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_13 from_smoother_13 ref 0
Xsmoother_14 rectifier_14 from_smoother_14 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_14 from_smoother_14 ref 0
Xsmoother_15 rectifier_15 from_smoother_15 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_15 from_smoother_15 ref 0
Xsmoother_16 rectifier_16 from_smoother_16 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_16 from_smoother_16 ref 0
Xsmoother_17 rectifier_17 from_smoother_17 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_17 from_smoother_17 ref 0
Xsmoother_18 rectifier_18 from_smoother_18 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_18 from_smoother_18 ref 0
Xsmoother_19 rectifier_19 from_smoother_19 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_19 from_smoother_19 ref 0
Xsmoother_20 rectifier_20 from_smoother_20 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_20 from_smoother_20 ref 0
Xsmoother_21 rectifier_21 from_smoother_21 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_21 from_smoother_21 ref 0
Xsmoother_22 rectifier_22 from_smoother_22 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_22 from_smoother_22 ref 0
Xsmoother_23 rectifier_23 from_smoother_23 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_23 from_smoother_23 ref 0
Xsmoother_24 rectifier_24 from_smoother_24 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_24 from_smoother_24 ref 0
Xsmoother_25 rectifier_25 from_smoother_25 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_25 from_smoother_25 ref 0
Xsmoother_26 rectifier_26 from_smoother_26 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_26 from_smoother_26 ref 0
Xsmoother_27 rectifier_27 from_smoother_27 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_27 from_smoother_27 ref 0
Xsmoother_28 rectifier_28 from_smoother_28 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_28 from_smoother_28 ref 0
Xsmoother_29 rectifier_29 from_smoother_29 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_29 from_smoother_29 ref 0
Xsmoother_30 rectifier_30 from_smoother_30 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_30 from_smoother_30 ref 0
Xsmoother_31 rectifier_31 from_smoother_31 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_31 from_smoother_31 ref 0
Xsmoother_32 rectifier_32 from_smoother_32 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_32 from_smoother_32 ref 0
Xsmoother_33 rectifier_33 from_smoother_33 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_33 from_smoother_33 ref 0
Xsmoother_34 rectifier_34 from_smoother_34 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_34 from_smoother_34 ref 0
Xsmoother_35 rectifier_35 from_smoother_35 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_35 from_smoother_35 ref 0
Xsmoother_36 rectifier_36 from_smoother_36 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_36 from_smoother_36 ref 0
Xsmoother_37 rectifier_37 from_smoother_37 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_37 from_smoother_37 ref 0
Xsmoother_38 rectifier_38 from_smoother_38 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_38 from_smoother_38 ref 0
Xsmoother_39 rectifier_39 from_smoother_39 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_39 from_smoother_39 ref 0
Xsmoother_40 rectifier_40 from_smoother_40 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_40 from_smoother_40 ref 0
Xsmoother_41 rectifier_41 from_smoother_41 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_41 from_smoother_41 ref 0
Xsmoother_42 rectifier_42 from_smoother_42 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_42 from_smoother_42 ref 0
Xsmoother_43 rectifier_43 from_smoother_43 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_43 from_smoother_43 ref 0
Xsmoother_44 rectifier_44 from_smoother_44 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_44 from_smoother_44 ref 0
Xsmoother_45 rectifier_45 from_smoother_45 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_45 from_smoother_45 ref 0
Xsmoother_46 rectifier_46 from_smoother_46 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_46 from_smoother_46 ref 0
Xsmoother_47 rectifier_47 from_smoother_47 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_47 from_smoother_47 ref 0
Xsmoother_48 rectifier_48 from_smoother_48 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_48 from_smoother_48 ref 0
Xsmoother_49 rectifier_49 from_smoother_49 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_49 from_smoother_49 ref 0
Xsmoother_50 rectifier_50 from_smoother_50 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_50 from_smoother_50 ref 0
Xsmoother_51 rectifier_51 from_smoother_51 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_51 from_smoother_51 ref 0
Xsmoother_52 rectifier_52 from_smoother_52 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_52 from_smoother_52 ref 0
Xsmoother_53 rectifier_53 from_smoother_53 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_53 from_smoother_53 ref 0
Xsmoother_54 rectifier_54 from_smoother_54 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_54 from_smoother_54 ref 0
Xsmoother_55 rectifier_55 from_smoother_55 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_55 from_smoother_55 ref 0
Xsmoother_56 rectifier_56 from_smoother_56 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_56 from_smoother_56 ref 0
Xsmoother_57 rectifier_57 from_smoother_57 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_57 from_smoother_57 ref 0
Xsmoother_58 rectifier_58 from_smoother_58 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_58 from_smoother_58 ref 0
Xsmoother_59 rectifier_59 from_smoother_59 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_59 from_smoother_59 ref 0
Xsmoother_60 rectifier_60 from_smoother_60 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_60 from_smoother_60 ref 0
Xsmoother_61 rectifier_61 from_smoother_61 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_61 from_smoother_61 ref 0
Xsmoother_62 rectifier_62 from_smoother_62 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_62 from_smoother_62 ref 0
Xsmoother_63 rectifier_63 from_smoother_63 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_63 from_smoother_63 ref 0
Xsmoother_64 rectifier_64 from_smoother_64 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_64 from_smoother_64 ref 0
Xsmoother_65 rectifier_65 from_smoother_65 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_65 from_smoother_65 ref 0
Xsmoother_66 rectifier_66 from_smoother_66 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_66 from_smoother_66 ref 0
Xsmoother_67 rectifier_67 from_smoother_67 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_67 from_smoother_67 ref 0
Xsmoother_68 rectifier_68 from_smoother_68 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_68 from_smoother_68 ref 0
Xsmoother_69 rectifier_69 from_smoother_69 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_69 from_smoother_69 ref 0
Xsmoother_70 rectifier_70 from_smoother_70 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_70 from_smoother_70 ref 0
Xsmoother_71 rectifier_71 from_smoother_71 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_71 from_smoother_71 ref 0
Xsmoother_72 rectifier_72 from_smoother_72 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_72 from_smoother_72 ref 0
Xsmoother_73 rectifier_73 from_smoother_73 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_73 from_smoother_73 ref 0
Xsmoother_74 rectifier_74 from_smoother_74 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_74 from_smoother_74 ref 0
Xsmoother_75 rectifier_75 from_smoother_75 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_75 from_smoother_75 ref 0
Xsmoother_76 rectifier_76 from_smoother_76 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_76 from_smoother_76 ref 0
Xsmoother_77 rectifier_77 from_smoother_77 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_77 from_smoother_77 ref 0
Xsmoother_78 rectifier_78 from_smoother_78 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_78 from_smoother_78 ref 0
Xsmoother_79 rectifier_79 from_smoother_79 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_79 from_smoother_79 ref 0
Xsmoother_80 rectifier_80 from_smoother_80 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_80 from_smoother_80 ref 0
Xsmoother_81 rectifier_81 from_smoother_81 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_81 from_smoother_81 ref 0
Xsmoother_82 rectifier_82 from_smoother_82 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_82 from_smoother_82 ref 0
Xsmoother_83 rectifier_83 from_smoother_83 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_83 from_smoother_83 ref 0
Xsmoother_84 rectifier_84 from_smoother_84 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_84 from_smoother_84 ref 0
Xsmoother_85 rectifier_85 from_smoother_85 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_85 from_smoother_85 ref 0
Xsmoother_86 rectifier_86 from_smoother_86 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_86 from_smoother_86 ref 0
Xsmoother_87 rectifier_87 from_smoother_87 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_87 from_smoother_87 ref 0
Xsmoother_88 rectifier_88 from_smoother_88 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_88 from_smoother_88 ref 0
Xsmoother_89 rectifier_89 from_smoother_89 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_89 from_smoother_89 ref 0
Xsmoother_90 rectifier_90 from_smoother_90 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_90 from_smoother_90 ref 0
Xsmoother_91 rectifier_91 from_smoother_91 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_91 from_smoother_91 ref 0
Xsmoother_92 rectifier_92 from_smoother_92 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_92 from_smoother_92 ref 0
Xsmoother_93 rectifier_93 from_smoother_93 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_93 from_smoother_93 ref 0
Xsmoother_94 rectifier_94 from_smoother_94 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_94 from_smoother_94 ref 0
Xsmoother_95 rectifier_95 from_smoother_95 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_95 from_smoother_95 ref 0
Xsmoother_96 rectifier_96 from_smoother_96 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_96 from_smoother_96 ref 0
Xsmoother_97 rectifier_97 from_smoother_97 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_97 from_smoother_97 ref 0
Xsmoother_98 rectifier_98 from_smoother_98 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_98 from_smoother_98 ref 0
Xsmoother_99 rectifier_99 from_smoother_99 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_99 from_smoother_99 ref 0
Xsmoother_100 rectifier_100 from_smoother_100 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_100 from_smoother_100 ref 0
Xsmoother_101 rectifier_101 from_smoother_101 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_101 from_smoother_101 ref 0
Xsmoother_102 rectifier_102 from_smoother_102 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_102 from_smoother_102 ref 0
Xsmoother_103 rectifier_103 from_smoother_103 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_103 from_smoother_103 ref 0
Xsmoother_104 rectifier_104 from_smoother_104 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_104 from_smoother_104 ref 0
Xsmoother_105 rectifier_105 from_smoother_105 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_105 from_smoother_105 ref 0
Xsmoother_106 rectifier_106 from_smoother_106 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_106 from_smoother_106 ref 0
Xsmoother_107 rectifier_107 from_smoother_107 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_107 from_smoother_107 ref 0
Xsmoother_108 rectifier_108 from_smoother_108 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_108 from_smoother_108 ref 0
Xsmoother_109 rectifier_109 from_smoother_109 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_109 from_smoother_109 ref 0
Xsmoother_110 rectifier_110 from_smoother_110 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_110 from_smoother_110 ref 0
Xsmoother_111 rectifier_111 from_smoother_111 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_111 from_smoother_111 ref 0
Xsmoother_112 rectifier_112 from_smoother_112 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_112 from_smoother_112 ref 0
Xsmoother_113 rectifier_113 from_smoother_113 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_113 from_smoother_113 ref 0
Xsmoother_114 rectifier_114 from_smoother_114 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_114 from_smoother_114 ref 0
Xsmoother_115 rectifier_115 from_smoother_115 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_115 from_smoother_115 ref 0
Xsmoother_116 rectifier_116 from_smoother_116 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_116 from_smoother_116 ref 0
Xsmoother_117 rectifier_117 from_smoother_117 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_117 from_smoother_117 ref 0
Xsmoother_118 rectifier_118 from_smoother_118 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_118 from_smoother_118 ref 0
Xsmoother_119 rectifier_119 from_smoother_119 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_119 from_smoother_119 ref 0
Xsmoother_120 rectifier_120 from_smoother_120 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_120 from_smoother_120 ref 0
Xsmoother_121 rectifier_121 from_smoother_121 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_121 from_smoother_121 ref 0
Xsmoother_122 rectifier_122 from_smoother_122 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_122 from_smoother_122 ref 0
Xsmoother_123 rectifier_123 from_smoother_123 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_123 from_smoother_123 ref 0
Xsmoother_124 rectifier_124 from_smoother_124 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_124 from_smoother_124 ref 0
Xsmoother_125 rectifier_125 from_smoother_125 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_125 from_smoother_125 ref 0
Xsmoother_126 rectifier_126 from_smoother_126 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_126 from_smoother_126 ref 0
Xsmoother_127 rectifier_127 from_smoother_127 smoother_push smoother_pull vdd_smoother low channel_smoother
Vout_smoother_127 from_smoother_127 ref 0
* analogfe seal 1: 10937244295674910517
